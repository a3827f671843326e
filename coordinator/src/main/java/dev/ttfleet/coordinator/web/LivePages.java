package dev.ttfleet.coordinator.web;

import java.util.LinkedHashMap;
import java.util.Map;

/** The files of the live pages. They hold no data, so they need no token. */
public final class LivePages {
    /** What no page may do: load from elsewhere, send a form, or turn a string into markup. */
    public static final String FORBIDDEN =
            "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

    public static final String POLICY = FORBIDDEN
            + "; frame-ancestors 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'";

    private LivePages() {}

    public record Asset(String contentType, String text) {}

    /** Every file by its path in a URL. */
    public static Map<String, Asset> assets() {
        var assets = new LinkedHashMap<String, Asset>();
        assets.put("/", new Asset("text/html; charset=utf-8", PageSources.text("index.html")));
        assets.put("/web/style.css", new Asset("text/css; charset=utf-8", PageSources.styles()));
        assets.put("/web/icon.svg", new Asset("image/svg+xml", PageSources.text("icon.svg")));
        new Modules("app.js")
                .sources()
                .forEach((name, text) -> assets.put("/web/" + name, new Asset("text/javascript; charset=utf-8", text)));
        return assets;
    }
}
