package dev.ttfleet.common.work;

/**
 * A built tree that the user keeps on the hosts. Agents read it and never write to it or link to it.
 *
 * @param stamp new for each job, so that an agent brings its own copy up to date before the job's first unit
 */
public record HostPath(String path, String stamp) {}
