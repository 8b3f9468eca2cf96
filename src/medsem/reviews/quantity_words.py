"""How patients spell numbers, units and times of day, as regular expressions on lower-case words."""

NUMERALS = {
    r"четверт(?:ь|и|инк\w+)|quarter": 0.25,
    r"пол|половин\w+|half": 0.5,
    r"од(?:ин|н[аоуи]|ного|ному|ной|ном)|one|single": 1,
    r"полтор[аы]|полутора": 1.5,
    r"дв(?:а|е|ух|ум|ое)|пар[аыуе]|two|couple|both": 2,
    r"тр(?:и|ех|ем|ое)|three": 3,
    r"чет(?:ыре[хм]?|веро)|four": 4,
    r"пят[ьи]|five": 5,
    r"шест[ьи]|six": 6,
    r"сем[ьи]|seven": 7,
    r"вос[ье]м[ьи]|eight": 8,
    r"девят[ьи]|nine": 9,
    r"десят[ьи]|ten": 10,
    r"одиннадцат[ьи]|eleven": 11,
    r"двенадцат[ьи]|twelve": 12,
    r"тринадцат[ьи]|thirteen": 13,
    r"четырнадцат[ьи]|fourteen": 14,
    r"пятнадцат[ьи]|fifteen": 15,
    r"шестнадцат[ьи]|sixteen": 16,
    r"семнадцат[ьи]|seventeen": 17,
    r"восемнадцат[ьи]|eighteen": 18,
    r"девятнадцат[ьи]|nineteen": 19,
    r"двадцат[ьи]|twenty": 20,
    r"тридцат[ьи]|thirty": 30,
    r"сорока?|forty": 40,
    r"пят[ьи]десяти?|fifty": 50,
    r"ст[оа]|hundred": 100,
}
# "The third day" is a duration of three days, but "the third tablet" is no dose.
ORDINALS = {
    r"\b(?:перв(?:ый|ую)|first)\b": "1",
    r"\b(?:втор(?:ой|ую)|second)\b": "2",
    r"\b(?:трет(?:ий|ью)|third)\b": "3",
    r"\b(?:четверт(?:ый|ую)|fourth)\b": "4",
    r"\b(?:пят(?:ый|ую)|fifth)\b": "5",
    r"(?<=\d) (?:[оиы]?й|у?ю|st|nd|rd|th)\b": "",
}
DOSE_UNITS = {
    "mg": r"мг|милл?игр\w+|mgs?|mill?igrams?",
    "mcg": r"мкг|микрогр\w+|mcgs?|[µμu]g|micrograms?",
    "g": r"гр?|грамм?\w*|g|grams?",
    "ml": r"мл|милл?илитр\w*|кубик\w*|mls?|cc|millilit\w+",
    "IU": r"ме|ед|единиц\w*|iu|units?",
    "%": r"%|процент\w*|percent",
    "teaspoon": r"ч л|чайн\w+ лож\w+|tsps?|teaspoon\w*",
    "tablespoon": r"ст л|столов\w+ лож\w+|tbsps?|tablespoon\w*",
    "spoon": r"(?:мерн\w+ |десертн\w+ )?лож\w+|spoon\w*",
    "tablet": r"т|таб\w*|драже|пилюл\w*|tab(?:let)?s?|pills?|caplets?",
    "capsule": r"капсул\w*|caps?|capsules?",
    "drop": r"кап|капл\w+|капел\w+|drops?",
    "spray": r"пшик\w*|впрыск\w+|нажати\w+|вдох\w*|puffs?|sprays?",
    "suppository": r"свеч\w+|суппозитори\w+|suppositor\w+",
    "sachet": r"пакет\w*|саше|sachets?|packets?",
    "injection": r"укол\w*|инъекци\w+|ампул\w*|shots?|injections?",
    "granule": r"гранул\w*|крупин\w+|горошин\w*|granules?",
    "patch": r"пластыр\w+|patch(?:es)?",
    "piece": r"шт|штук\w*|штуч\w+",
    "dose": r"доз\w*|doses?",
}
TIME_UNITS = {
    "minute": r"мин|минут\w*|min(?:ute)?s?",
    "hour": r"ч|час\w*|h|hrs?|hours?",
    "day": r"д|дн\w*|ден[ье]\w*|сут\w*|вдень|d|days?|nights?|nites?",
    "week": r"нед|недел\w+|wks?|weeks?",
    "month": r"мес|месяц\w*|месяч\w+|mos?|m[on]*ths?",
    "year": r"год\w*|лет|yrs?|years?",
    "course": r"курс\w*|courses?",
}
TIMES_OF_DAY = (
    r"утр|завтрак|morning|breakfast|\bam\b",
    r"днем|обед|noon|lunch|midday",
    r"вечер|ужин|ноч|\bсн(?:а|у|ом)\b|evening|night|bed|dinner|\bpm\b",
)
NOT_EVERY_DAY = (
    r"\b(?:или|не|раза?|иногда|через|недел\w+|выходн\w+|or|not|times?|some\w*|other|most|week\w*|\w{3,}(?<!mid)days?)\b"
)
# These leave the number as it is: "about a week" is one week.
HEDGES = (
    r"по|на|за|в течени[еи]|около|примерно|почти|чуть|уже|всего|только|до|от|цел\w+|вес[ья]|всю|подряд"
    r"|(?:не )?(?:менее|меньше|более|больше)(?: чем)?|an?|the|for|about|around|approx\w*|almost|nearly|over|just"
    r"|only|up to|past|last|little|full|whole|more than|less than|more|now|straight"
)
SPELT_OUT = {
    r"\bпол(?=год|месяц|час|таблет|лож|пакет|капсул|недел)": "пол ",
    r"(?<=\d)[xх](?:'?s\b|(?=daily))": " times ",
    r"\b(?:once|однократно)\b": "1 time",
    r"\b(?:twice|дважды)\b": "2 times",
    r"\b(?:thrice|трижды)\b": "3 times",
    r"\b(?:daily|nightly|everyday|ежедневно|qd)\b": "per day",
    r"\b(?:weekly|еженедельно)\b": "per week",
    r"\b(?:monthly|ежемесячно)\b": "per month",
    r"\bbid\b": "2 times per day",
    r"\btid\b": "3 times per day",
    r"\bqid\b": "4 times per day",
    r"\bчерез день|\bevery other day": "every 2 days",
    r"\ban? (?=half|quarter|couple)|(?<=half )(?:of )?an? |\bof (?:an? )?|'s\b": "",
    r"(?<=\d)- ?(?:х|ех|ух|ти|ми|го|му|ну)\b": "",
    r"(?<=\d)[ ,](?=000\b)|(?<=\d)(?<!\b0),(?=\d{3}(?!\d)[^а-я]*$)": "",
}
