package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.cli.lab.LabControls;
import dev.ttfleet.cli.lab.SimulatedHost;
import java.io.IOException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/**
 * Gives tests one {@link Fleet} for the whole run, as a start takes many seconds. Each test finds it running and idle,
 * whatever the last one killed, and fails if anything was done that would harm a real host.
 */
final class SharedFleet extends TypeBasedParameterResolver<Fleet> implements BeforeEachCallback, AfterEachCallback {
    private static Fleet fleet(ExtensionContext context) {
        return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).getOrComputeIfAbsent(Fleet.class);
    }

    @Override
    public Fleet resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return fleet(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        fleet(context).ready();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        Fleet fleet = fleet(context);
        if (context.getExecutionException().isPresent()) {
            System.err.println("==== The fleet after " + context.getDisplayName() + "\n" + fleet.diagnosis());
        }
        fleet.tidy();
        fleet.checkReports();
        for (SimulatedHost host : fleet.lab().hosts()) {
            assertThat(LabControls.misuse(host)).as("misuse of " + host.name()).isEmpty();
        }
    }
}
