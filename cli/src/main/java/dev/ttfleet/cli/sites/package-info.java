/** What {@code ttfleet sites} shows: the sites in a job's kernels or in kernel files, and the edits of one point. */
@NullMarked
package dev.ttfleet.cli.sites;

import org.jspecify.annotations.NullMarked;
