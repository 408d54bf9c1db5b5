"""Cron windows: the minutes in which training may start."""

from datetime import datetime, timedelta

from cronsim import CronSim, CronSimError


def parse_window(window: str) -> None:
    try:
        if len(window.split()) != 5:
            raise CronSimError("it needs five fields")
        next(CronSim(window, datetime.now()))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"this is not a cron window ({error}). For nights, give '* 22-23,0-5 * * *'") from None


def next_opening(window: str, moment: datetime) -> datetime | None:
    """When the window next opens, or None if it is open at `moment`."""
    minute = moment.replace(second=0, microsecond=0)
    # APScheduler's own cron counts weekdays from Monday, so `6,0` would not mean the weekend.
    opening = next(CronSim(window, minute - timedelta(seconds=1)))
    return None if opening == minute else opening
