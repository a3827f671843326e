/** Reads YAML and JSON files as people type and save them, and says where a value is wrong. */
@NullMarked
package dev.ttfleet.common.yaml;

import org.jspecify.annotations.NullMarked;
