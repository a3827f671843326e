package dev.ttfleet.common.work;

/**
 * A commit in one of the coordinator's mirrors.
 *
 * @param repo the repository as the user spelled it, less any credentials
 * @param mirror the name under which the coordinator serves it to agents
 * @param commit a full commit id
 */
public record Checkout(String repo, String mirror, String commit) {
    public Checkout at(String otherCommit) {
        return new Checkout(repo, mirror, otherCommit);
    }
}
