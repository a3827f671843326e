package dev.ttfleet.coordinator.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ttfleet.coordinator.job.Sources;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class SentSourcesTest {
    /** A default would answer in place of the coordinator's mirrors, and refuse a job with a revert. */
    @Test
    void leavesNothingToADefault() throws NoSuchMethodException {
        for (Method method : Sources.class.getMethods()) {
            assertThat(SentSources.class
                            .getMethod(method.getName(), method.getParameterTypes())
                            .isDefault())
                    .as(method.getName())
                    .isFalse();
        }
    }
}
