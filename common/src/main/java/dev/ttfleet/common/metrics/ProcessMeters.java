package dev.ttfleet.common.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The meters that last as long as the process. Any thread may call. */
public final class ProcessMeters implements AutoCloseable {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private @Nullable JvmGcMetrics collections;

    public MeterRegistry registry() {
        return registry;
    }

    /** Adds series that are computed at each scrape. */
    public void addSeries(Supplier<Scrape> source) {
        MultiCollector collector = () -> source.get().snapshots();
        registry.getPrometheusRegistry().register(collector);
    }

    /** All series, as {@link #CONTENT_TYPE}. */
    public String scrape() {
        return withJvmMeters().scrape();
    }

    /** The JVM's meters start at the first call, so that a process that nobody scrapes does not pay for them. */
    public synchronized PrometheusMeterRegistry withJvmMeters() {
        if (collections == null) {
            collections = new JvmGcMetrics();
            List.<MeterBinder>of(
                            collections,
                            new JvmMemoryMetrics(),
                            new JvmThreadMetrics(),
                            new ProcessorMetrics(),
                            new UptimeMetrics(),
                            new FileDescriptorMetrics())
                    .forEach(binder -> binder.bindTo(registry));
        }
        return registry;
    }

    @Override
    public synchronized void close() {
        if (collections != null) {
            collections.close();
        }
        registry.close();
    }
}
