// The tests of a bisect that gives each its own answer: under their culprits, and then the others.
import { h } from "./dom.js";
import { badge, longTable, section } from "./parts.js";
import { plural, short } from "./words.js";

export function testSections(page, report, chainTable) {
  const groups = [...Map.groupBy(report.tests.filter((it) => it.culprit), (it) => it.culprit).values()].sort((a, b) => b.length - a.length);
  const others = report.tests.filter((it) => !it.culprit);
  return [
    groups.map((tests) => section(`${short(tests[0].culprit)} broke ${plural(tests.length, "test")}`, null,
      h("div.wraps", chainTable(tests[0]),
        longTable(page, `tests-${tests[0].culprit}`, ["Test"], tests, (it) => h("tr", h("td.mono", it.id, it.flaky && badge("flaky"))))))),
    others.length > 0 && section("Tests with no culprit", null, h("div.wraps",
      longTable(page, "tests", ["Test", "Outcome", "Why"], others, (it) => h("tr",
        h("td.mono", it.id), h("td.tight", badge(it.outcome)), h("td", it.message))))),
  ];
}
