"""The words around a number that give it a size, a unit or a margin. All are lower case."""


def _table(entries: dict[str, float]) -> dict[str, float]:
    return {word: value for words, value in entries.items() for word in words.split()}


def _names(entries: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in entries.items() for word in words.split("|")}


_SCALES = _table(
    {
        "dozen docenas docena dutzend douzaines": 12,
        "hundred": 1e2,
        "thousand mil tausend tsd mille mila": 1e3,
        "lakh lakhs": 1e5,
        "million millions mln mn mio millionen millón millon millones milhão milhões milione milioni miljoen": 1e6,
        "milioi milioik milioiko milioira milioitik milioietan milioiren": 1e6,
        "crore crores": 1e7,
        "billion billions bn bln mrd milliarde milliarden milliard milliards millardo millardos bilhão bilhões": 1e9,
        "miliardo miliardi miljard": 1e9,
        "trillion trillions tn trn billionen billón billones bilião biliões trilhão trilhões bilioi": 1e12,
    }
)


def scales(language: str | None) -> dict[str, float]:
    if language in ("de", "fr"):
        return _SCALES | {"billion": 1e12, "billions": 1e12}
    return _SCALES | {"mil": 1e6} if language == "en" else _SCALES


SCALE_LETTERS = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
"""Without a currency these may as well be metres or tonnes."""

PERCENT, POINTS = "%", "percentage points"

UNITS_BEFORE = _names(
    {
        "dollar": "$",
        "US dollar": "us$|us $|u.s.$|usd",
        "Canadian dollar": "c$|ca$|cad",
        "Australian dollar": "a$|au$|aud",
        "Hong Kong dollar": "hk$|hkd",
        "euro": "€|eur",
        "pound": "£|gbp",
        "yen or yuan": "¥",
        "yen": "jpy",
        "yuan": "cny|rmb",
        "won": "₩|krw",
        "rupee": "₹|rs|rs.|inr",
        "real": "r$|brl",
        "franc": "chf",
        "New Zealand dollar": "nz$|nzd",
        "Singapore dollar": "s$|sgd",
        "rouble": "₽",
        "krona": "sek|nok|dkk",
        "lira": "₺",
        "naira": "₦|ngn",
        "shekel": "₪",
        "hryvnia": "₴|uah",
        "peso": "₱|mxn",
        "baht": "฿|thb",
        PERCENT: "百分之|ehuneko",
    }
)
UNITS_AFTER = _names(
    {
        POINTS: "percentage point|percentage points|percentage-point|puntos porcentuales|punto porcentual"
        "|prozentpunkt|prozentpunkte|prozentpunkten|points de pourcentage|pontos percentuais|%p|%포인트"
        "|% 포인트|퍼센트포인트|퍼센트 포인트|%ポイント|パーセントポイント|个百分点"
        "|pp|ppt|ppts|p.p.|percent points|% points",
        PERCENT: "%|percent|per cent|per-cent|pct|pc|por ciento|por cien|prozent|pour cent|por cento|per cento"
        "|prozentig|prozentige|prozentigen|prozentiger|prozentiges|%ige|%igen|procent|퍼센트|프로|パーセント",
        "dollar": "$|dollar|dollars|dólar|dólares|dolar|dollari|달러|ドル",
        "US dollar": "usd|us-dollar|us dollars|u.s. dollars|米ドル|美元",
        "Canadian dollar": "canadian dollars|cad",
        "Australian dollar": "australian dollars|aud",
        "Hong Kong dollar": "hong kong dollars|hkd",
        "euro": "€|eur|euro|euros|euroko|eurora|유로|ユーロ|欧元",
        "pound": "£|gbp|pound|pounds|lb|lbs|libra|libras|pfund|livres|파운드|ポンド|英镑",
        "yen": "yen|yenes|jpy|엔|円|日元",
        "yuan": "yuan|yuanes|renminbi|cny|위안|元|人民元",
        "won": "krw|won|wones|원|ウォン|韩元",
        "rupee": "rupee|rupees|rupias|rupien",
        "real": "reais",
        "franc": "chf|francs|swiss francs|franken|francos",
        "peso": "peso|pesos",
        "rouble": "₽|rubles|roubles|rublos|rubel|루블|ルーブル",
        "krona": "nok|dkk|krona|kronor|krone|kroner|kronen|coronas",
        "lira": "lira|liras|lire|리라",
        "naira": "naira",
        "shekel": "shekel|shekels|schekel",
        "hryvnia": "hryvnia|hryvnias",
        "baht": "baht|바트|バーツ",
        "rand": "rand",
        "zloty": "zloty|zlotys",
        "dirham": "dirham|dirhams",
        "riyal": "riyal|riyals",
        "rupiah": "rupiah",
        "ringgit": "ringgit",
    }
)


def same_unit(one: str, other: str) -> bool:
    """`$` may be any dollar or peso, and `¥` a yen or a yuan."""
    if one == other:
        return True
    pair = {one, other}
    if "dollar" in pair:
        return all(unit.endswith(("dollar", "peso")) for unit in pair)
    return "yen or yuan" in pair and bool(pair & {"yen", "yuan"})


MARGINS_BEFORE = _names(
    {
        "about": "about|around|roughly|approximately|approx.|some|estimated|close to|circa|~|unos|unas|alrededor de"
        "|cerca de|aproximadamente|en torno a|en torno al|alrededor del|cerca del|rund|etwa|ungefähr|circa|ca."
        "|environ|quelque|약|대략|約|约|およそ|大约",
        "over": "over|more than|above|at least|upwards of|in excess of|exceeding|exceeded|exceeds|topped|no fewer than"
        "|no less than|más de|más del|al menos|por encima de|por encima del|über|mehr als|mindestens|gut|plus de"
        "|au moins|mais de|pelo menos|최소|超过|至少|少なくとも",
        "under": "under|less than|fewer than|below|nearly|almost|up to|at most|no more than|not more than|as many as"
        "|as much as|casi|menos de|menos del|hasta|por debajo de|por debajo del|fast|knapp|unter|weniger als|bis zu"
        "|höchstens|presque|près de|moins de|quase|ia|최대|거의|近|将近|不到|最大",
    }
)
MARGINS_AFTER = _names(
    {
        "about": "or so|inguru|가량|정도|안팎|쯤|前後|程度|ほど|左右",
        "over": "+|-plus|or more|baino gehiago|여|이상|넘|以上|超|を超|を上回|余|多",
        "under": "or less|or fewer|baino gutxiago|미만|이하|가까이|未満|以下|近く|弱",
    }
)

_BASQUE_TO_TWENTY = (
    "bat bi hiru lau bost sei zazpi zortzi bederatzi hamar hamaika hamabi hamahiru hamalau hamabost hamasei "
    "hamazazpi hemezortzi hemeretzi hogei"
)
IMPLIED = {
    "en": _table(
        {
            "nil goalless scoreless": 0,
            "once single": 1,
            "both couple pair twice double doubled twin twins duo brace": 2,
            "thrice triple tripled treble trio triplets": 3,
            "quadrupled quartet": 4,
            "decade": 10,
            "dozen": 12,
            "fortnight": 14,
            "century centenary": 100,
        }
        | {
            f"{stem}ties": 10 * tens
            for tens, stem in enumerate(("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine"), 2)
        }
    ),
    "es": _table(
        {
            "ambos ambas par pareja doble": 2,
            "triple": 3,
            "década decena": 10,
            "docena": 12,
            "quincena": 15,
            "veintena": 20,
            "treintena": 30,
            "cuarentena": 40,
            "cincuentena": 50,
            "siglo centenar": 100,
            "millar": 1000,
        }
    ),
    "de": _table(
        {
            "eine einen einem einer eines": 1,
            "anderthalb eineinhalb": 1.5,
            "beide beiden zweimal doppelt": 2,
            "zweieinhalb": 2.5,
            "dreimal": 3,
            "jahrzehnt": 10,
            "dutzend": 12,
            "jahrhundert": 100,
        }
    ),
    "fr": _table({"dizaine décennie": 10, "douzaine": 12, "vingtaine": 20, "trentaine": 30, "centaine siècle": 100}),
    "pt": _table({"ambos ambas dobro": 2, "década dezena": 10, "dúzia": 12, "século centena": 100}),
    "eu": _table(
        {
            word: value
            for value, word in enumerate(
                _BASQUE_TO_TWENTY.split(),
                1,
            )
        }
        | {"berrogei": 40, "hirurogei": 60, "laurogei": 80, "ehun": 100, "berrehun": 200, "mila": 1000}
    ),
}
"""Words that give a source a value, though a draft that uses one has stated no figure."""

SHARES = _table(
    {
        "half halved mitad hälfte moitié metade erdia": 2,
        "third thirds tercio tercios drittel tiers terço terços": 3,
        "quarter quarters viertel quart quarts": 4,
        "fifth fifths fünftel": 5,
        "tenth tenths zehntel": 10,
    }
)
SPANS = _table(
    {
        "decade decades década décadas jahrzehnte jahrzehnten décennies": 10,
        "century centuries siglos jahrhunderte siècles séculos": 100,
        "week weeks semana semanas woche wochen": 7,
        "year years año años jahr jahre jahren": 12,
        "day days día días tag tage tagen": 24,
        "hour hours hora horas stunde stunden": 60,
    }
)
"""How many of the next smaller measure of time each holds."""

KOREAN_ONES = _table(
    {
        "한 하나 하루": 1,
        "두 둘 이틀": 2,
        "세 셋 석 사흘": 3,
        "네 넷 나흘": 4,
        "다섯 닷새": 5,
        "여섯 엿새": 6,
        "일곱": 7,
        "여덟": 8,
        "아홉": 9,
    }
)
KOREAN_TENS = _table(
    {
        "열 열흘": 10,
        "보름": 15,
        "스물 스무": 20,
        "서른": 30,
        "마흔": 40,
        "쉰": 50,
        "예순": 60,
        "일흔": 70,
        "여든": 80,
        "아흔": 90,
    }
)
