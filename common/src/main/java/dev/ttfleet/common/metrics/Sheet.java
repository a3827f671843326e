package dev.ttfleet.common.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Series that are written anew for each scrape, so that what is gone leaves none behind. */
public final class Sheet {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    /** An unknown value makes no series. */
    public void gauge(String name, String help, Tags labels, @Nullable Number value) {
        if (value != null) {
            Gauge.builder(name, () -> value).description(help).tags(labels).register(registry);
        }
    }

    /** Its name gets {@code _total}. */
    public void counter(String name, String help, Tags labels, double value) {
        Counter.builder(name).description(help).tags(labels).register(registry).increment(value);
    }

    public String text() {
        return registry.scrape();
    }

    public static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
