package dev.ttfleet.agent.doctor;

import dev.ttfleet.agent.board.discovery.SystemFiles;
import dev.ttfleet.common.text.Nouns;
import dev.ttfleet.common.text.ShellWord;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** The memory that the user-mode driver needs of the host: pages that a card can reach, and its shared locks. */
final class MemoryChecks {
    private static final Diagnosis.Subject HUGEPAGES = new Diagnosis.Subject("hugepages");
    private static final Diagnosis.Subject SHM = new Diagnosis.Subject("shm");
    private static final String MOUNT_POINT = "/dev/hugepages-1G";
    private static final Pattern MOUNTED =
            Pattern.compile("(?m)^(nodev|hugetlbfs) " + MOUNT_POINT + " hugetlbfs \\S*pagesize=(1024M|1G)\\b");
    private static final String SET_UP =
            "install tenstorrent-tools and run sudo systemctl enable --now tenstorrent-hugepages.service 'dev-hugepages\\x2d1G.mount'"
                    + " (reboot if memory is too fragmented); or turn the IOMMU on, without iommu=pt";

    /** As many as Tenstorrent's own set-up gives a chip, and the most that the user-mode driver takes. */
    private static final int PAGES_FOR_A_CHIP = 4;

    private static final long LEAST_SHM = 1 << 20;
    private static final long CONTAINERS_SHM = 64 << 20;

    private final Path root;
    private final Collection<String> chips;

    MemoryChecks(Path systemRoot, Collection<String> chips) {
        this.root = systemRoot;
        this.chips = chips;
    }

    List<Diagnosis> hugepages() {
        if (chips.isEmpty()) {
            return List.of(HUGEPAGES.skipped("only cards need 1 GB hugepages or an IOMMU"));
        }
        // In passthrough mode the type is "identity", and the user-mode driver needs hugepages as without an IOMMU.
        if (chips.stream()
                .allMatch(pci ->
                        read("sys/bus/pci/devices/" + pci + "/iommu_group/type").startsWith("DMA"))) {
            return List.of(HUGEPAGES.ok("none are needed: the IOMMU translates for every chip"));
        }
        String count = read("sys/kernel/mm/hugepages/hugepages-1048576kB/nr_hugepages");
        int pages = count.matches("\\d{1,9}") ? Integer.parseInt(count) : 0;
        String text = Nouns.count(pages, "hugepage") + " of 1 GB for " + Nouns.count(chips.size(), "chip");
        var troubles = new ArrayList<Diagnosis>();
        if (pages < chips.size()) {
            troubles.add(HUGEPAGES.fault(text + ", and no IOMMU that translates", SET_UP));
        } else if (pages < PAGES_FOR_A_CHIP * chips.size()) {
            troubles.add(
                    HUGEPAGES.warning(text + "; a large workload needs " + PAGES_FOR_A_CHIP + " for each", SET_UP));
        }
        if (pages > 0 && !MOUNTED.matcher(read("proc/mounts")).find()) {
            troubles.add(HUGEPAGES.fault(
                    "no hugetlbfs with 1 GB pages is mounted at " + MOUNT_POINT
                            + " from the source hugetlbfs or nodev, the only names that UMD takes",
                    "sudo mkdir -p %1$s && sudo mount -t hugetlbfs -o pagesize=1G,mode=0777 hugetlbfs %1$s; tenstorrent-tools does so at each boot"
                            .formatted(MOUNT_POINT)));
        } else if (pages > 0 && !Files.isWritable(root.resolve(MOUNT_POINT.substring(1)))) {
            troubles.add(HUGEPAGES.fault(
                    "this user cannot write in " + MOUNT_POINT,
                    "sudo chmod 777 " + MOUNT_POINT + ", and mount it with mode=0777"));
        }
        return HUGEPAGES.okUnless(troubles, text + ", mounted at " + MOUNT_POINT);
    }

    List<Diagnosis> shared() {
        Path shm = root.resolve("dev/shm");
        if (!Files.isDirectory(shm) || !Files.isWritable(shm)) {
            String text = shm + ", which holds the boards' locks, is missing or closed to this user";
            String mend = Files.isDirectory(shm)
                    ? "sudo chmod 1777 " + ShellWord.of(shm)
                    : "sudo mkdir -p %1$s && sudo mount -t tmpfs -o mode=1777 tmpfs %1$s".formatted(ShellWord.of(shm));
            return List.of(chips.isEmpty() ? SHM.warning(text, mend) : SHM.fault(text, mend));
        }
        long free = shm.toFile().getUsableSpace();
        var troubles = new ArrayList<Diagnosis>();
        if (free < LEAST_SHM) {
            troubles.add(SHM.fault(
                    shm + " is full", "delete what dead programs left there, but no TT_UMD_LOCK or ttfleet file"));
        } else if (shm.toFile().getTotalSpace() <= CONTAINERS_SHM && !chips.isEmpty()) {
            troubles.add(SHM.warning(
                    shm
                            + " is as small as a container's own; locks there do not keep the host's other users off a card",
                    "share the host's: docker run --ipc host"));
        }
        SystemFiles.names(shm).stream()
                .filter(name -> name.matches("TT_UMD_LOCK\\..*|ttfleet-.*\\.lock"))
                .sorted()
                .map(shm::resolve)
                .filter(lock -> Files.isRegularFile(lock, LinkOption.NOFOLLOW_LINKS))
                .filter(lock -> !Files.isReadable(lock) || !Files.isWritable(lock))
                .forEach(lock -> troubles.add(SHM.fault(
                        "this user cannot take the lock " + lock,
                        "sudo chmod 666 " + ShellWord.of(lock) + "; do not delete it")));
        return SHM.okUnless(troubles, shm + " is writable, with " + DiskChecks.size(free) + " free");
    }

    private String read(String file) {
        return SystemFiles.text(root.resolve(file)).orElse("");
    }
}
