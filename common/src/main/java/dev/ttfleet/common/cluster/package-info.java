/** The one way to start a Hazelcast member and the clustered event bus on it. */
@NullMarked
package dev.ttfleet.common.cluster;

import org.jspecify.annotations.NullMarked;
