"""Words that stand beside a figure, and those by which a column's name tells what its figures are."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _powers(text: str) -> dict[str, int]:
    lines = (line.split() for line in text.strip().splitlines())
    return {word: int(power) for power, *words in lines for word in words}


POWERS_OF_TEN = _powers("""
    3 thousand tsd tsd. тыс тыс. 千 仟
    4 万 萬
    6 million millions mn mio mio. millionen millones milhões млн млн. 百万 百萬
    7 千万 千萬
    8 亿 億
    9 billion bn mrd mrd. milliarde milliarden milliard milliards млрд млрд.
    12 trillion 万亿 萬億
""")
POWERS_OF_MONEY = {"k": 3, "m": 6, "b": 9}  # beside no currency they are kelvins, metres and bytes

# Beside the signs that Unicode knows as currencies, and the codes of ISO 4217.
CURRENCIES = _words(
    "rmb ntd euro euros dollar dollars pound pounds yuan yen kr kr. zł kč ft lei fr. sfr. rs rs. rp rm руб руб. грн "
    "元 圆 圓 円 人民币 人民幣 元人民币 元人民幣 新台币 新台幣 新臺幣 美元 美金 "
    "港元 港币 港幣 欧元 歐元 日元 日圓 英镑 英鎊"
)
MEASURES = _words(
    "% ‰ ° °c °f ℃ percent mm cm m km ft feet mi mile miles yd m² m2 km² km2 m³ m3 ㎡ sqm sqft ha acre acres "
    "mg g kg t ton tons tonne tonnes lb lbs oz ml l gal w kw mw kwh mwh hp km/h mph mg/l ppm bytes kb mb gb tb kib mib "
    "gib sec seconds min mins minutes h hr hrs hour hours day days week weeks month months year years yrs page pages "
    "pp. pcs units stk. stück tag tage jahr jahre jour jours ans días años "
    "米 千米 公里 公尺 厘米 公分 毫米 平方米 平米 平方公尺 平方公里 立方米 公顷 公頃 亩 畝 坪 克 "
    "千克 公斤 斤 吨 噸 公噸 升 千瓦 "
    "字节 字 人 人次 名 户 戶 个 個 件 次 家 台 套 辆 輛 册 冊 页 頁 股 分 分钟 分鐘 小时 小時 天 个月 個月 年 岁 歲"
) | {"sq ft", "sq. ft.", "sq m"}
NO_VALUE = _words("n/a na n.a. none null nil unknown tbd tba k.a. s/o 无 無 暂无 暫無 未知 不详 不詳")

# Figures that name a thing, and are not counted. These add to the words by which a record's key is found.
LABELS = _words(
    "# nº № ids phone telephone tel mobile cell fax telefon téléphone teléfono telefone телефон zip zipcode postcode "
    "postal plz postleitzahl cep cp индекс licence license permit case docket account acct registration reg parcel "
    "certificate invoice ticket version section pin ssn ein tin npi fips naics sic duns cik ean upc gtin barcode iban "
    "siren siret nif cif cnpj cpf инн огрн aktenzeichen"
)
OPENING_LABELS = _words("id nr nº № code código numéro número номер код phone telephone tel telefon téléphone teléfono")
LABEL_ENDINGS = tuple(
    "号 號 码 碼 コード nummer 电话 電話 手机 手機 传真 傳真 邮编 郵編 统编 統編 证 證 方式 版本".split()
)
QUANTITIES = _words(
    "amount area balance budget capacity cost count fee fine income pay population price quantity qty rent revenue "
    "salary size sum total value views votes wage weight betrag preis einwohner montant prix importe precio valor"
)
QUANTITY_SIGNS = "额額价價费費数數量资資薪积積款口元"
