/** The pages: the files that a browser loads, and a report as one file. They draw what the JSON routes give, so nothing here knows a job kind's classes. */
@NullMarked
package dev.ttfleet.coordinator.web;

import org.jspecify.annotations.NullMarked;
