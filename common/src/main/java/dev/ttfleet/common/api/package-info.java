/** The JSON that the coordinator's HTTP routes take and return. These names are public and only ever added to. */
@NullMarked
package dev.ttfleet.common.api;

import org.jspecify.annotations.NullMarked;
