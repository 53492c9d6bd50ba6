"""What is said once for a list of days. It is 18:20 on Tuesday 5 January 2027."""

from datetime import UTC, datetime

import pytest

from weather_language.when import parse_when

NOW = datetime(2027, 1, 5, 18, 20, tzinfo=UTC)


def spans(words, looking_back=False):
    texts = (f"{each.start:%m-%d %H}/{each.end:%d %H}" for each in parse_when(words)(NOW, looking_back))
    return ", ".join(each.replace(" 00", "").removeprefix("01-") for each in texts)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("overnight on tuesday and wednesday next week", "12 18/13 06, 13 18/14 06"),
        ("the nights of the 12th and 13th", "12 18/13 06, 13 18/14 06"),
        ("the friday or the saturday at night", "08 18/09 06, 09 18/10 06"),
        ("friday and saturday 5-10pm", "08 17/08 22, 09 17/09 22"),
        ("on monday and tuesday", "11/12, 12/13"),
        ("Friday morning and Saturday evening", "08 06/08 12, 09 18/09 23"),
        ("From Sunday 5pm to Tuesday 5pm", "10 17/12 17"),
        ("from 5pm Sunday to 5pm Tuesday", "10 17/12 17"),
        ("between Sunday 5pm and Tuesday 5pm", "10 17/12 17"),
        ("from Friday 5pm to Sunday", "08 17/11"),
        ("sunday at 5pm until tuesday at 5pm", "10 17/12 17"),
        ("Monday, Wednesday and Friday mornings", "11 06/11 12, 13 06/13 12, 15 06/15 12"),
        ("5-10pm Friday and Saturday", "08 17/08 22, 09 17/09 22"),
        ("Friday and Saturday between 5 and 10pm", "08 17/08 22, 09 17/09 22"),
        ("between 9 and 5 on Thursday or Friday", "07 09/07 17, 08 09/08 17"),
        ("12 and 13 February", "02-12/13, 02-13/14"),
        ("February 12 and 13 in the morning", "02-12 06/12 12, 02-13 06/13 12"),
        ("12th, 13th and 14th of February at 3pm", "02-12 15/12 16, 02-13 15/13 16, 02-14 15/14 16"),
        ("12, 13 and 14 February", "02-12/13, 02-13/14, 02-14/15"),
        ("30th and 2nd February", "30/31, 02-02/03"),
        ("January 31 and 1", "31/01, 02-01/02"),
        ("the 4th and 5th", "02-04/05, 02-05/06"),
        ("Tuesday to Thursday next week", "12/15"),
        ("Tuesday to Thursday next week 9am-5pm", "12 09/12 17, 13 09/13 17, 14 09/14 17"),
        ("Tuesday to Thursday mornings next week", "12 06/12 12, 13 06/13 12, 14 06/14 12"),
        ("next week Tuesday to Thursday", "12/15"),
        ("next week on Tuesday and Thursday", "12/13, 14/15"),
        ("next week Thursday or Wednesday", "13/14, 14/15"),
        ("Tuesday and Wednesday nights next week", "12 18/13 06, 13 18/14 06"),
        ("Wednesday night next week", "13 18/14 06"),
        ("next Friday and Saturday", "15/16, 16/17"),
        ("next Friday or Thursday", "14/15, 15/16"),
        ("Sunday or Saturday", "09/10, 10/11"),
        ("Friday and Monday next week", "08/09, 11/12"),
        ("today and tonight", "05/06, 05 18/06 06"),
        ("tonight and tomorrow", "05 18/06 06, 06/07"),
        ("tonight and tomorrow night", "05 18/06 06, 06 18/07 06"),
        ("today and tomorrow morning", "05/06, 06 06/06 12"),
        ("today and tomorrow at 9pm", "05 21/05 22, 06 21/06 22"),
        ("tonight and in the morning", "05 18/06 06, 06 06/06 12"),
        ("Saturday and Sunday morning and evening", "09 06/09 12, 09 18/09 23, 10 06/10 12, 10 18/10 23"),
        (
            "mornings and evenings on Friday and Saturday",
            "08 06/08 12, 08 18/08 23, 09 06/09 12, 09 18/09 23",
        ),
        ("tomorrow at 8am and 6pm", "06 08/06 09, 06 18/06 19"),
        ("Friday night and Saturday", "08 18/09 06, 09/10"),
        ("Friday morning, Saturday evening and Sunday", "08 06/08 12, 09 18/09 23, 10/11"),
        ("this weekend and next weekend", "09/11, 16/18"),
        ("this week and next week", "05/11, 11/18"),
        ("Friday and next week", "08/09, 11/18"),
        ("now and tomorrow", "05 18/05 19, 06/07"),
        ("tomorrow and Friday afternoon", "06 12/06 18, 08 12/08 18"),
        ("between 12 and 14 February", "02-12/15"),
        ("Friday 12th and Saturday 13th February", "02-12/13, 02-13/14"),
        ("Friday and Saturday night at 10", "08 22/08 23, 09 22/09 23"),
        ("Monday to Wednesday and Friday mornings", "11 06/11 12, 12 06/12 12, 13 06/13 12, 15 06/15 12"),
        ("Friday to Sunday 5-10pm", "08 17/08 22, 09 17/09 22, 10 17/10 22"),
        ("Tuesday and Wednesday morning", "12 06/12 12, 13 06/13 12"),
        ("this Friday and next Friday", "08/09, 15/16"),
        ("morning and evening", "05 18/05 23, 06 06/06 12"),
        ("Friday and Saturday from 10pm to 2am", "08 22/09 02, 09 22/10 02"),
        ("last Friday and Saturday", "01/02, 02/03"),
        ("this weekend and Monday", "09/11, 11/12"),
        ("this weekend and Tuesday", "09/11, 12/13"),
        ("12 February and 13th", "02-12/13, 02-13/14"),
        ("February 12 and 13th", "02-12/13, 02-13/14"),
        ("Monday or Tuesday at 5", "11 17/11 18, 12 17/12 18"),
        ("Thursday and Friday 9 to 5", "07 09/07 17, 08 09/08 17"),
    ],
)
def test_a_list_shares_what_is_said_once_and_runs_forwards(words, expected):
    assert spans(words) == expected


def test_looking_back_a_list_ends_on_the_latest_such_day():
    assert spans("Monday and Tuesday", looking_back=True) == "04/05, 05/06"
    assert spans("Tuesday and Wednesday", looking_back=True) == "12-29/30, 12-30/31"


@pytest.mark.parametrize("words", ["Monday 9am to Wednesday 5pm next week", "Friday and", "Friday and soup"])
def test_what_cannot_be_worked_out_is_no_time(words):
    assert parse_when(words) is None
