"""Show a driver's figures, habits and stored calibration."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json, print_table
from rmdd_monitor.reports.habits import habits_of
from rmdd_monitor.reports.tally import Tally, per_hour
from rmdd_monitor.store.database import open_database, transaction
from rmdd_monitor.store.drivers import require_driver
from rmdd_monitor.store.trips import Selection, load_trips
from rmdd_monitor.summaries import driver_summary
from rmdd_monitor.wording import counted, duration_text, share_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    add_json(parser)


def run(args: Namespace) -> None:
    with open_database() as database, transaction(database, write=False):
        driver = require_driver(database, args.name)
        tally = Tally(load_trips(database, Selection(driver=driver.name)))
    if args.json:
        details = {"causes": tally.causes, "baseline": driver.baseline}
        print_json(driver_summary(driver, tally) | details)
        return
    driven = f"{counted(len(tally.trips), 'trip')}, {duration_text(3600 * tally.hours)}"
    print(f"{driver.name}: {driven}, blind for {share_text(tally.blind_share())} of it\n")
    if causes := tally.causes.most_common():
        rows = [(cause, count, per_hour(count, tally.hours)) for cause, count in causes]
        print_table(("cause", "alerts", "an hour"), rows)
        print()
    for habit, evidence, advice in habits_of(tally):
        print(f"{habit}. {evidence} {advice}\n")
    if driver.baseline:
        print_table(("calibration", "value"), driver.baseline.items())
    else:
        print("No calibration is stored yet.")
