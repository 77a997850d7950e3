"""The names of days and months."""

_WEEKDAYS = (
    "monday lunes montag lundi segunda-feira astelehen 월요일 月曜 周一 星期一",
    "tuesday martes dienstag mardi terça astearte 화요일 火曜 周二 星期二",
    "wednesday miércoles mittwoch mercredi quarta-feira asteazken 수요일 水曜 周三 星期三",
    "thursday jueves donnerstag jeudi quinta-feira ostegun 목요일 木曜 周四 星期四",
    "friday viernes freitag vendredi sexta-feira ostiral 금요일 金曜 周五 星期五",
    "saturday sábado samstag samedi larunbat 토요일 土曜 周六 星期六",
    "sunday domingo sonntag dimanche igande 일요일 日曜 周日 星期日",
)
_MONTHS = (
    "january jan enero januar janvier janeiro urtarrilaren",
    "february feb febrero februar février fevereiro otsailaren",
    "march mar marzo märz mars março martxoaren",
    "april apr abril avril apirilaren",
    "may mayo mai maio maiatzaren",
    "june jun junio juni juin junho ekainaren",
    "july jul julio juli juillet julho uztailaren",
    "august aug agosto août abuztuaren",
    "september sep sept septiembre septembre setembro irailaren",
    "october oct octubre oktober octobre outubro urriaren",
    "november nov noviembre novembre novembro azaroaren",
    "december dec diciembre dezember décembre dezembro abenduaren",
)

WEEKDAYS = {name: day for day, names in enumerate(_WEEKDAYS) for name in names.split()}
MONTHS = {name: month for month, names in enumerate(_MONTHS, 1) for name in names.split()}

RELATIVE_DAYS: dict[str, dict[str, int]] = {
    "en": {"yesterday": -1, "last night": -1, "tomorrow": 1, "today": 0, "tonight": 0}
    | {f"this {part}": 0 for part in ("morning", "afternoon", "evening")},
    "es": {
        "anteayer": -2,
        "antier": -2,
        "anteanoche": -2,
        "ayer": -1,
        "anoche": -1,
        "pasado mañana": 2,
        "hoy": 0,
        "mañana": 1,
    }
    | {f"esta {part}": 0 for part in ("mañana", "tarde", "noche", "madrugada")},
    "de": {"vorgestern": -2, "gestern": -1, "heute": 0, "morgen": 1, "übermorgen": 2}
    | {f"{stem}{end}": days for stem, days in {"gestrig": -1, "heutig": 0, "morgig": 1}.items() for end in ("e", "en")},
    "fr": {"avant-hier": -2, "hier": -1, "aujourd'hui": 0, "aujourd’hui": 0, "ce soir": 0, "ce matin": 0, "demain": 1},
    "pt": {"anteontem": -2, "ontem": -1, "hoje": 0, "amanhã": 1},
    "it": {"ieri": -1, "oggi": 0, "stasera": 0, "domani": 1},
    "eu": {"herenegun": -2, "atzo": -1, "gaur": 0, "bihar": 1, "etzi": 2},
    "ko": {"그저께": -2, "어제": -1, "어젯밤": -1, "오늘": 0, "금일": 0, "내일": 1, "모레": 2},
    "ja": {
        "一昨日": -2,
        "昨日": -1,
        "きのう": -1,
        "昨夜": -1,
        "今日": 0,
        "本日": 0,
        "きょう": 0,
        "あした": 1,
        "あす": 1,
        "昨晩": -1,
        "今晩": 0,
        "今夜": 0,
        "今朝": 0,
        "明後日": 2,
        "明日": 1,
    },
    "zh": {"昨天": -1, "昨日": -1, "昨晚": -1, "今天": 0, "今日": 0, "今晚": 0, "明天": 1},
}
"""Words for a day that count from the day of writing, and by how many days."""
