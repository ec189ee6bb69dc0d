"""The page's recommendation and cost, against the driver's on the same runs."""

import random
from itertools import permutations
from typing import get_args
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import saved
from pages import names, opened, page_of_results
from saved import Library
from serdemark.advice.decision import estimate
from serdemark.advice.options import AdviceOptions, Objection
from serdemark.advice.recommendation import recommend
from serdemark.report.text import advice_sentences, cost, recommendation
from serdemark.results.reader import open_run
from serdemark.results.result import by_scenario
from serdemark.results.summary import summarize

ON_THE_PAGE = """async (fragment) => {
  history.replaceState(null, "", `#${fragment}`);
  const view = (await import("page/view.js")).currentView();
  const { recommend, systemsOf } = await import("page/recommendation.js");
  const { costCells, estimate, parseRate, savingText } = await import("page/estimate.js");
  const { duration } = await import("page/formatting.js");
  const sentences = await import("page/sentences.js");
  const transport = (await import("page/cost.js")).transportOf(view);
  const costOf = (choice) => estimate(choice, parseRate(view.params.get("rate")), transport);
  return systemsOf(view).map((system) => recommend(view, system)).map((advice) => ({
    headline: sentences.headline(view, advice),
    notes: [
      ...sentences.warnings(view, advice, advice.choices),
      sentences.baselineNote(view, advice),
      ...sentences.failures(view, advice),
    ],
    choices: advice.choices.map((choice) => [
      choice.format,
      sentences.formatMarks(choice),
      choice.picks.map((pick) => [pick.benchmark.library, sentences.closeRivals(view, pick)]),
      duration(choice.time.value),
      advice.baseline ? sentences.against(choice, advice.baseline) : "",
      costCells(costOf(choice)),
      advice.baseline ? savingText(costOf(choice), costOf(advice.baseline)) : "",
    ]),
  }));
}"""


def in_the_driver(advice, results):
    baseline = advice.baseline and estimate(advice, advice.baseline)

    def describe(choice):
        option, (_, time, _, against) = (
            estimate(advice, choice),
            recommendation.cells(advice, choice),
        )
        return [
            choice.format,
            list(advice_sentences.format_marks(advice, choice)),
            [
                [pick.benchmark.id.library, advice_sentences.close_rivals(advice, pick)]
                for pick in choice.picks
            ],
            *(time, against, list(cost.cells(option))[:6]),
            cost.saving_cell(option, baseline) if baseline else "",
        ]

    warnings = advice_sentences.warnings(advice, advice.choices)
    return {
        "headline": advice_sentences.headline(advice, results),
        "notes": [
            *warnings,
            advice_sentences.baseline_note(advice),
            *advice_sentences.failures(advice),
        ],
        "choices": list(map(describe, advice.choices)),
    }


def assert_same(page, results, scenario, **choices):
    filter_ = {"datasets": scenario.dataset, "apis": scenario.api, "modes": scenario.mode}
    options = AdviceOptions.parse({"rate": "7k/s", **filter_, **choices})
    fragment = {
        **{"dataset": scenario.dataset, "api": scenario.api, "mode": scenario.mode},
        **{"language": options.languages, "from": options.writers, "to": options.readers},
        **{"allow": options.allow, "baseline": options.baseline, "rate": "7k/s"},
        "can": [*options.abilities, *["standard-job"] * options.standard_job],
        "classes": "generated" if options.without_copy else "own",
    }
    expected = [in_the_driver(advice, results) for advice in recommend(results, options)]
    assert page.evaluate(ON_THE_PAGE, urlencode(fragment, doseq=True)) == expected, choices


def test_every_language_and_route_of_the_reference_run(browser, reference):
    results, path = reference
    scenario, languages = results.measured[0].id.scenario, list(results.run.manifest.workers)
    with opened(browser, path) as page:
        assert_same(page, results, scenario)
        for writer, reader in permutations(languages, 2):
            assert_same(page, results, scenario, writers=writer, readers=reader)


def test_random_systems_under_any_switches(browser, reference):
    results, path = reference
    rng, scenario, languages = (
        random.Random(3),
        results.measured[0].id.scenario,
        list(results.run.manifest.workers),
    )
    with opened(browser, path) as page:
        for _ in range(20):
            members = sorted(rng.sample(languages, rng.choice([1, 2, 3, 4])))
            ends = [sorted(rng.sample(members, rng.randrange(len(members) + 1))) for _ in range(2)]
            libraries = [
                row.id.library for row in results.measured if row.id.language == members[0]
            ]
            assert_same(
                *(page, results, scenario),
                **{"languages": members, "writers": ends[0], "readers": ends[1]},
                allow=rng.sample(get_args(Objection), rng.randrange(3)),
                baseline=rng.sample(libraries, rng.randrange(2)),
                abilities=rng.choice([[], [], ["truncation", "nan-infinity"]]),
                without_copy=rng.random() < 0.4,
                standard_job=rng.random() < 0.3,
            )


def test_every_scenario_of_the_studies(browser, tmp_path):
    folder = saved.REFERENCE.with_name("studies")
    results = summarize(open_run(folder))
    with opened(browser, page_of_results(results, tmp_path)) as page:
        for scenario in by_scenario(results.measured):
            assert_same(page, results, scenario)


def test_the_worked_example_with_its_batches_and_its_load(browser, orders):
    results, path = orders
    scenario = results.measured[0].id.scenario
    with opened(browser, path) as page:
        assert_same(page, results, scenario, writers="java", readers=["go", "python"])
        assert_same(page, results, scenario, writers="java", readers="go")


def test_the_saving_is_visible_beside_the_memory(browser, orders):
    _, path = orders
    with opened(browser, path) as page:
        page.set_viewport_size({"width": 1280, "height": 800})
        page.get_by_role("group", name="Written by").get_by_label("Java").check()
        table = page.locator(".costs")
        expect(table).to_contain_text("on 2 CPUs")
        assert table.evaluate("table => table.offsetWidth <= table.parentElement.clientWidth")


def test_the_formats_of_a_table(browser, tmp_path):
    run = saved.write(tmp_path / "run", saved.TABLE_LIBRARIES)
    results = summarize(open_run(run))
    with opened(browser, page_of_results(results, tmp_path)) as page:
        assert_same(page, results, results.measured[0].id.scenario)


@pytest.mark.parametrize("factors", [[1], (0.7, 1, 1.6, 0.9, 1.2)])
def test_a_noisy_run(browser, tmp_path, factors):
    libraries = [
        Library(name, write, factors=factors[::step])
        for name, write, step in (
            ("go/json", 1000, 1),
            ("go/sonic", 900, -1),
            ("go/msgp", 1200, -1),
        )
    ]
    run = saved.write(tmp_path / "run", libraries)
    results = summarize(open_run(run))
    with opened(browser, page_of_results(results, tmp_path)) as page:
        expect(page.locator(".headline")).to_contain_text("too noisy to tell")
        assert_same(page, results, results.measured[0].id.scenario)


def test_the_controls_select_the_system_and_its_cost(browser, synthetic_page):
    with opened(browser, synthetic_page) as page:
        expect(page.locator(".headline")).to_contain_text("Each language's best choice")
        page.get_by_role("group", name="Written by").get_by_label("Go").check()
        expect(page.locator(".headline")).to_have_text(
            "From Go to Node, msgpack is the fastest, and the smallest."
        )
        expect(names(page, "answer")).to_have_text(
            ["go/msgp", "node/msgpackr", "go/json", "node/json"]
        )
        page.get_by_label("fixed-schema").check()
        expect(names(page, "answer").nth(2)).to_have_text("go/sonic" + "fixed-schema")
        page.locator("[name=rate]").fill("50k")
        rows = page.locator("#cost tbody tr")
        expect(rows.nth(0).locator("td")).to_have_text(
            ["0.2", "0.4", "0.05", "0.65", "8.64 TB", "4.32 TB", ""]
        )
        expect(rows.nth(1)).to_contain_text("0.4 cores less, 1.08 TB less a day")
        page.get_by_label("Go runs").select_option("go/msgp")
        expect(rows.nth(0)).to_contain_text("go/msgp and node/msgpackr")
        expect(rows.nth(1)).to_contain_text("tied in cores")


def test_costs_under_load(browser, tmp_path):
    run = saved.write(tmp_path / "run", saved.UNDER_LOAD)
    results = summarize(open_run(run))
    with opened(browser, page_of_results(results, tmp_path)) as page:
        page.get_by_role("group", name="Written by").get_by_label("Go").check()
        expect(page.locator("#cost")).to_contain_text("200 MB on 4 CPUs")
        expect(page.locator("#cost")).to_contain_text("Rows that show their memory")
        assert_same(page, results, results.rows[0].id.scenario, writers="go", readers="node")
