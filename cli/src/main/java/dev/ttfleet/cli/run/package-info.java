/** What {@code ttfleet run} needs besides the upload: a job made of flags and a project file, and its artefacts. */
@NullMarked
package dev.ttfleet.cli.run;

import org.jspecify.annotations.NullMarked;
