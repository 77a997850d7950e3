"""What a number measures: miles or kilometres, months or years. All words are lower case."""

import re

POINT = "point"
"""Of a percentage, an index or a game."""

_NAMES = {
    POINT: "point points pts punto puntos punkt punkte punkten pontos 포인트 ポイント",
    "kilometre": "km kms kph kmh kilometre kilometres kilometer kilometers kilometern kilómetro kilómetros kilomètres "
    "stundenkilometer stundenkilometern 킬로미터 ㎞ キロメートル 公里",
    "mile": "mile miles mph milla millas meile meilen 마일 マイル 英里",
    "metre": "metre metres meter meters metern metro metros mètres 미터 メートル",
    "centimetre": "cm centimetre centimetres centimeter centimeters centímetros zentimeter 센티미터 センチ",
    "millimetre": "millimetre millimetres millimeter millimeters milímetros 밀리미터 ミリメートル",
    "foot": "ft foot feet pies fuß 피트 フィート",
    "inch": "inch inches pulgadas zoll 인치 インチ",
    "yard": "yard yards yardas 야드 ヤード",
    "hectare": "hectare hectares hectárea hectáreas hektar 헥타르 ヘクタール",
    "acre": "acre acres 에이커 エーカー",
    "tonne": "ton tons tonne tonnes tonnen tonelada toneladas 톤 トン 吨",
    "kilogram": "kg kgs kilo kilos kilogram kilograms kilogramm kilogramos 킬로그램 ㎏ キログラム 公斤",
    "gram": "gram grams gramm gramos 그램 グラム",
    "milligram": "mg milligram milligrams milligramm miligramos",
    "ounce": "oz ounce ounces onzas unzen 온스 オンス",
    "litre": "litre litres liter liters litern litro litros 리터 リットル",
    "gallon": "gallon gallons galones gallonen 갤런 ガロン",
    "barrel": "barrel barrels barriles 배럴 バレル",
    "kilowatt": "kw kwh kilowatt kilowatts kilovatios 킬로와트 キロワット",
    "megawatt": "mw mwh megawatt megawatts megavatios 메가와트 メガワット",
    "gigawatt": "gw gwh gigawatt gigawatts gigavatios 기가와트 ギガワット",
    "Celsius": "c celsius centigrade centígrados ℃",
    "Fahrenheit": "f fahrenheit ℉",
    "second": "seconds segundos sekunden secondes",
    "minute": "minute minutes mins minuto minutos minuten",
    "hour": "hour hours hora horas stunde stunden heures 시간 時間 小时",
    "day": "day days día días tag tage tagen jours dias 일간 日間",
    "week": "week weeks semana semanas woche wochen semaines 주일 주간 週間",
    "month": "month months mes meses monat monate monaten mois 개월 カ月 ヵ月 か月 ヶ月 ケ月 个月",
    "year": "year years año años jahr jahre jahren ans anos 년 年",
    "decade": "decade decades década décadas jahrzehnte jahrzehnten",
    "century": "centuries siglos jahrhunderte jahrhunderten",
    "third": "thirds tercios drittel",
    "quarter": "quarters cuartos viertel",
    "fifth": "fifths quintos fünftel",
}
_MEASURES = {word: name for name, words in _NAMES.items() for word in words.split()}
# Korean and Japanese words run on into the next, so those are listed; any other word is looked up whole.
_UNSPACED = "|".join(sorted((word for word in _MEASURES if word > "\u2000"), key=len, reverse=True))
_MEASURE = re.compile(rf"[ -]?(?:square |sq |cubic |metric |degrees |grados |grad |[°º] ?)?([a-zß-ÿ]+|{_UNSPACED})")


def measure_at(text: str, at: int) -> str:
    """The measure that lower-case text names here, or nothing."""
    word = _MEASURE.match(text, at)
    return _MEASURES.get(word[1], "") if word else ""
