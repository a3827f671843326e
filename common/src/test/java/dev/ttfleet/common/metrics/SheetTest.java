package dev.ttfleet.common.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class SheetTest {
    @Test
    void textIsWhatPrometheussOwnLibraryWrites() {
        var sheet = new Sheet();
        var library = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        String help = "A \"quoted\" \\ and\na line";
        List<String> hosts = List.of("a", "b\"} 1\nforged{x=\"", "c\\", "d%s", "e", "ü");
        List<Double> values = List.of(0.0, 61.5, 8e8, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN);
        for (int index = 0; index < hosts.size(); index++) {
            Tags labels = Tags.of("type", "n150", "host", hosts.get(index));
            Double value = values.get(index);
            sheet.gauge("heat", help, labels, value);
            Gauge.builder("heat", () -> value).description(help).tags(labels).register(library);
            sheet.counter("hangs", help, labels, index);
            Counter.builder("hangs")
                    .description(help)
                    .tags(labels)
                    .register(library)
                    .increment(index);
        }
        sheet.gauge("bare", help, Tags.empty(), 3);
        Gauge.builder("bare", () -> 3).description(help).register(library);
        sheet.gauge("unknown", help, Tags.empty(), null);

        assertThat(sheet.text()).isEqualTo(library.scrape());
    }
}
