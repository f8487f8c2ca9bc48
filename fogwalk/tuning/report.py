"""A study's report, as a web page and as a PDF."""

from collections.abc import Mapping
from typing import Any

from fogwalk.jobs.runs import versions
from fogwalk.reports import plotting
from fogwalk.reports.page import plots_folder, write_page
from fogwalk.tuning import plots, results, rows
from fogwalk.tuning.pdf import write_pdf
from fogwalk.tuning.record import Study


def write_report(study: Study, run: Mapping[str, Any], train_command: str) -> None:
    space, folder = study.plan.space, plots_folder(study.folder)
    with plotting.drawing(folder / "progress.svg", plotting.WIDTH, plots.PROGRESS_HEIGHT) as figure:
        plots.draw_progress(figure, study)
    with plotting.drawing(
        folder / "settings.svg", plotting.WIDTH, plots.settings_height(len(space))
    ) as figure:
        plots.draw_settings(figure, study, space)
    write_page(
        study.folder,
        "tuning.html",
        plan=study.plan,
        findings=results.findings(study),
        caution=results.CAUTION,
        train_command=study.best and train_command,
        comparison=rows.comparison(study),
        plots=folder,
        keys=[results.short(dimension.key) for dimension in space],
        rows=rows.trial_rows(study),
        rows_note=rows.rows_note(study),
        run={**run, "versions": versions("tensorflow", "keras", "optuna")},
    )
    write_pdf(study, train_command)
