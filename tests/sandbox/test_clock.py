from datetime import datetime

import pytest

FRIDAY = datetime.fromisoformat("2021-12-24T18:30:00+01:00")
EPOCH_MINUTE = str(int(FRIDAY.timestamp()) // 60)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("int(time.time()) // 60", EPOCH_MINUTE),
        ("time.time_ns() // 60_000_000_000", EPOCH_MINUTE),
        ("time.strftime('%a %H:%M')", "Fri 17:30"),
        ("time.gmtime().tm_wday, time.localtime().tm_hour, time.gmtime(0).tm_year", "4 17 1970"),
        ("time.ctime()[:16], time.asctime()[:10]", "Fri Dec 24 17:30 Fri Dec 24"),
        ("f'{datetime.now():%F %R}', datetime.today().day", "2021-12-24 17:30 24"),
        ("datetime.utcnow().hour, datetime.now(timezone.utc).tzname()", "17 UTC"),
        (
            "repr(date.today()), type(datetime.now()) is datetime",
            "datetime.date(2021, 12, 24) True",
        ),
        ("datetime.now(ZoneInfo('Asia/Tokyo')).strftime('%a %R %Z')", "Sat 02:30 JST"),
        ("logging.Formatter().formatTime(logging.makeLogRecord({}))[:16]", "2021-12-24 17:30"),
    ],
)
def test_python_sees_the_clock(run, expression, expected):
    imports = "import logging, time; from datetime import *; from zoneinfo import *; import time"
    result = run(f"{imports}\nprint({expression})", now=FRIDAY)
    assert (result.stdout, result.obstacle) == (f"{expected}\n", None)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("date '+%a %F %R'", "Fri 2021-12-24 17:30"),
        ("date -u -Iminutes", "2021-12-24T17:30+00:00"),
        ("TZ=Asia/Tokyo date +%u-%H", "6-02"),
        ("env TZ=Asia/Tokyo date +%u-%H", "6-02"),
        ("date -d yesterday +%F", "2021-12-23"),
        ("date -u --date='2 hours ago' +%R", "15:30"),
        ("date -d '+1 day' '+%F %R'", "2021-12-25 17:30"),
        ("date -d tomorrow '+%F %R'; date -d 'last week' +%d", "2021-12-25 17:30\n17"),
        ("date -d 09:00 '+%F %R'", "2021-12-24 09:00"),
        ("date -d 2020-02-29T10:00:00Z +%F; date -d @0 +%Y", "2020-02-29\n1970"),
        ("printf '%(%F)T\\n'; printf -v hour '%(%H)T' -1; printf '%s\\n' $hour", "2021-12-24\n17"),
        ("echo $((EPOCHSECONDS / 60))", EPOCH_MINUTE),
        ("jq -rn --arg now x 'now | strftime(\"%F\") + $now'", "2021-12-24x"),
        ("echo '{\"now\": 1}' | jq -c .now", "1"),
        ("python3 -c 'import datetime; print(datetime.date.today())'", "2021-12-24"),
    ],
)
def test_bash_sees_the_clock(run, source, expected):
    result = run(f"set -euo pipefail\n{source}", "bash", now=FRIDAY)
    assert (result.stdout, result.stderr, result.obstacle) == (f"{expected}\n", "", None)


def test_the_clock_ticks_on(run):
    source = "import time\nend = time.time() + 0.02\nwhile time.time() < end: pass"
    assert run(source, now=FRIDAY).exit_code == 0


def test_awks_own_clock_is_an_obstacle(run):
    result = run("""awk 'BEGIN { print strftime("%F") }'""", "bash", now=FRIDAY)
    assert result.obstacle


def test_the_next_run_has_the_real_clock_again(run):
    source = "import time; print(time.gmtime().tm_year)"
    assert run(source, now=FRIDAY).stdout == "2021\n"
    assert int(run(source).stdout) > 2021


@pytest.mark.parametrize("source", ["date -d 'next friday'", "/bin/date", "echo $EPOCHREALTIME"])
def test_a_reading_that_escapes_the_set_clock_is_an_obstacle(run, source):
    assert "does not follow the clock" in run(source, "bash", now=FRIDAY).obstacle
    assert run(source, "bash").obstacle is None
