package dev.ttfleet.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.ttfleet.agent.config.AgentOptions;
import dev.ttfleet.common.json.Json;
import dev.ttfleet.coordinator.job.JobKind;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md, for the whole product. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = product();

    /** A kind's package is the one that implements {@link JobKind}, so a new kind falls under the rules by itself. */
    private static final String[] KINDS = PRODUCT.stream()
            .filter(it -> it.isAssignableTo(JobKind.class) && !it.isInterface())
            .map(it -> it.getPackageName() + "..")
            .distinct()
            .toArray(String[]::new);

    private static JavaClasses product() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        List<URL> modules = Stream.of(Json.class, JobKind.class, AgentOptions.class, Main.class)
                .map(it -> it.getProtectionDomain().getCodeSource().getLocation())
                .toList();
        return new ClassFileImporter().importUrls(modules);
    }

    @Test
    void onlyTheCommandLineSeesBothSides() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("common")
                .definedBy("dev.ttfleet.common..")
                .layer("coordinator")
                .definedBy("dev.ttfleet.coordinator..")
                .layer("agent")
                .definedBy("dev.ttfleet.agent..")
                .layer("cli")
                .definedBy("dev.ttfleet.cli..")
                .whereLayer("common")
                .mayNotAccessAnyLayer()
                .whereLayer("coordinator")
                .mayOnlyAccessLayers("common")
                .whereLayer("agent")
                .mayOnlyAccessLayers("common")
                .check(PRODUCT);
    }

    @Test
    void packagesDependOnEachOtherInOneDirection() {
        slices().assignedFrom(partsOf("dev.ttfleet", 2))
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
        slices().assignedFrom(partsOf("dev.ttfleet.agent", 2))
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    /** One slice for each package down to a depth. A class higher up, as in a module's root, is in its own package's. */
    private static SliceAssignment partsOf(String root, int depth) {
        Pattern part = Pattern.compile(Pattern.quote(root) + "(\\.\\w+){0," + depth + "}");
        return new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                Matcher name = part.matcher(type.getPackageName());
                return name.lookingAt() ? SliceIdentifier.of(name.group()) : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "the packages of " + root;
            }
        };
    }

    @Test
    void aKindIsKnownOnlyToItsRegistrationAndTheCommandLine() {
        assertThat(KINDS).contains("dev.ttfleet.coordinator.sweep..");
        for (String kind : KINDS) {
            noClasses()
                    .that()
                    .resideOutsideOfPackages(kind, "dev.ttfleet.cli..")
                    .and()
                    .doNotHaveFullyQualifiedName("dev.ttfleet.coordinator.Kinds")
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(kind)
                    .check(PRODUCT);
        }
    }

    @Test
    void aKindKnowsNothingOfTheCoordinatorButWhatAJobIs() {
        noClasses()
                .that()
                .resideInAnyPackage(KINDS)
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.ttfleet.coordinator..")
                        .and(DescribedPredicate.not(
                                resideInAnyPackage(KINDS).or(resideInAnyPackage("dev.ttfleet.coordinator.job..")))))
                .check(PRODUCT);
    }

    @Test
    void kindsDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(KINDS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.nio.channels..",
                        "java.sql..",
                        "io.vertx..",
                        "org.slf4j..",
                        "dev.ttfleet.common.git..",
                        "dev.ttfleet.common.http..",
                        "dev.ttfleet.common.disk..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.nio\\.file\\.Files|java\\.io\\.(File\\w*|RandomAccessFile|PrintStream)|java\\.net\\.(\\w*Socket|URL|http\\..*)|java\\.lang\\.(Process\\w*|Runtime|Thread)")
                .check(PRODUCT);
    }

    @Test
    void kindsReadNoClockAndDrawNoUnseededNumber() {
        noClasses()
                .that()
                .resideInAnyPackage(KINDS)
                .should()
                .accessTargetWhere(target("java\\.time\\.\\w+\\.(now|system\\w*)\\(.*"
                        + "|java\\.lang\\.System\\.(nanoTime|currentTimeMillis|getenv)\\(.*"
                        + "|java\\.lang\\.Math\\.random\\(.*|java\\.util\\.UUID\\.randomUUID\\(.*|.*\\.ThreadLocalRandom\\..*"
                        + "|java\\.\\w+\\.\\w*Random\\.<init>\\(\\)"))
                .check(PRODUCT);
    }

    @Test
    void theAgentKnowsNoJobKinds() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.ttfleet.agent..", "dev.ttfleet.common..")
                .should()
                .haveNameMatching("(?i).*(perturb|bisect|matrix|\\.sweep\\.).*")
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(KINDS)
                .check(PRODUCT);
    }

    /** Hazelcast's defaults send multicast, probe cloud addresses and phone home. */
    @Test
    void oneFactoryMakesEveryHazelcastMember() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.ttfleet.common.cluster")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.hazelcast.config..", "io.vertx.spi.cluster.hazelcast..")
                .check(PRODUCT);
        assertThat(PRODUCT.stream()
                        .flatMap(it -> it.getAccessesFromSelf().stream())
                        .filter(target("com\\.hazelcast\\..*\\.(new|getOrCreate)Hazelcast\\w+\\(.*")))
                .singleElement()
                .satisfies(call -> assertThat(call.getTarget().getFullName()).contains("com.hazelcast.config.Config"));
    }

    @Test
    void classesAreNamedForWhatTheyAre() {
        // A subclass of a library's cluster manager keeps the library's word.
        noClasses()
                .that()
                .areNotAssignableTo("io.vertx.spi.cluster.hazelcast.HazelcastClusterManager")
                .should()
                .haveNameMatching(".*(Util|Helper|Manager|Impl)s?")
                .check(PRODUCT);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(PRODUCT.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(it -> !it.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void theSweepsModelImportsNoSibling() {
        String model = "dev.ttfleet.coordinator.sweep.model";
        noClasses()
                .that()
                .resideInAPackage(model)
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.ttfleet.coordinator.sweep..")
                        .and(DescribedPredicate.not(resideInAnyPackage(model))))
                .check(PRODUCT);
    }

    @Test
    void theSchedulerKnowsNoStore() {
        noClasses()
                .that()
                .resideInAPackage("..coordinator.schedule")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..coordinator.store")
                .check(PRODUCT);
    }

    @Test
    void everyPackageSaysWhatItIsFor() {
        assertThat(PRODUCT.stream()
                        .map(JavaClass::getPackage)
                        .distinct()
                        .filter(it -> !it.isAnnotatedWith(NullMarked.class))
                        .map(it -> it.getName()))
                .as("packages without a package-info.java that is @NullMarked")
                .isEmpty();
    }

    @Test
    void theTableOfModulesNamesEveryPackageAndNoOther() throws IOException {
        var listed = new TreeSet<String>();
        String module = "";
        for (String line : Files.readAllLines(Path.of("../docs/architecture.md")).stream()
                .dropWhile(it -> !it.startsWith("| `common` |"))
                .takeWhile(it -> it.startsWith("|"))
                .toList()) {
            String[] cells = line.replace("`", "").split(" *\\| *", -1);
            module = cells[1].isEmpty() ? module : cells[1];
            for (String name : cells[2].split(", ", -1)) {
                listed.add(module + "." + name);
            }
        }
        assertThat(listed)
                .containsExactlyInAnyOrderElementsOf(PRODUCT.stream()
                        .map(it -> it.getPackageName().split("\\.", -1))
                        .filter(names -> names.length > 3)
                        .map(names -> names[2] + "." + names[3])
                        .distinct()
                        .toList());
    }

    private static DescribedPredicate<JavaAccess<?>> target(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return DescribedPredicate.describe(
                regex,
                access -> pattern.matcher(access.getTarget().getFullName()).matches());
    }
}
