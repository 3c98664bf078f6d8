"""What a column's name says about its role."""

import re

from featsieve.datasets.cells import name_key

_PEOPLE = (
    "patient|subject|subj|participant|respondent|user|customer|speaker|writer|author|reviewer|donor|"
    "患者|病人|受试者|被试|受访者|用户|客户|作者|说话人"
)
_COUNTABLE = (
    "person|individual|client|member|student|employee|account|household|family|animal|mouse|rat|specimen|"
    "病例|会员|学生|员工|账户"
)
_ID = r"(id|ids|no|nr|nbr|num|number|code|key|name|uid|uuid|编号|编码|代码|号|姓名|名)\.?"
_SUBJECT = re.compile(
    rf"({_PEOPLE}|{_COUNTABLE})[ .-]?({_ID})?|id|uid|mrn|usubjid|学号|工号|住院号|病历号|病案号|身份证号?"
)
_MAY_BE_A_COUNT = re.compile(rf"{_COUNTABLE}|.*num(ber)?")  # family: 4, or student_num: 350
_ANY_ID = re.compile(
    r"(^|\W|[^\x00-\x7f])([cprsu]?id|uuid|guid)$|\w\W(no|nr)\.?$|^(id|unnamed:)\W|^(no\.|nr|index|idx|key|row|#)$"
    r"|(row|serial|record|case|sample|order|invoice|ticket) ?(number|num|names?)$|编号|序号|号码|单号|流水号"
)
_COUNTER = re.compile(r"[inx]|no|num|number|obs|order|case|record|sample|(column ?|v)1|\W*")
_TIME = re.compile(r"(^|\W)(date|day|week|year|yr|period|timestamp|datetime|time)$|日期|时间|年份|年度")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


def names_a_subject(name: str) -> bool:
    """As patient, user_id and 患者编号 do, and patient_age does not."""
    return bool(_SUBJECT.fullmatch(_words(name)))


def may_name_a_count(name: str) -> bool:
    return bool(_MAY_BE_A_COUNT.fullmatch(_words(name)))


def names_an_id(name: str) -> bool:
    return bool(_ANY_ID.search(_words(name)))


def may_name_a_counter(name: str) -> bool:
    """Such a name says nothing by itself, but it fits a column that is seen to count the rows."""
    return bool(_COUNTER.fullmatch(_words(name)))


def names_a_time(name: str) -> bool:
    return bool(_TIME.search(_words(name)))


def _words(name: str) -> str:
    return name_key(_CAMEL_CASE.sub(" ", name))
