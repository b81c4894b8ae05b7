"""What the sites are filled with: seeded invented registers and prose, and entries of a real dictionary."""

import gzip
import random
import re
from datetime import date, timedelta

from benchmarks.trials.installing import unpacked

FORENAMES = """Ada Amir Anna Ben Carlos Chloe Daniel Divya Elena Emeka Fiona George Hannah Ian Ingrid James Joanna Kenji
Laura Liam Maria Mohammed Nadia Oliver Paul Priya Rachel Samuel Sofia Thomas Ursula Victor Wendy Yusuf Zoe""".split()
SURNAMES = """Abbott Ahmed Baker Bianchi Campbell Chen Davies Dubois Evans Fischer García Green Hall Hughes Ivanov Jones
Kaur Kowalski Lewis MacLeod Morgan Murphy Nguyen Novak O'Brien Okafor Patel Price Quinn Reid Rossi Silva Smith Tanaka
Taylor Turner Walker Ward Wilson Wright Young""".split()
TOWNS = "Ashford,Brookhaven,Castleton,Dunmore,East Linton,Fairview,Glenwood,Harlow Bay,Kingsley,Milton".split(",")
PLACES = """Abbey Alder Beacon Birch Bridge Canal Castle Cedar Chapel Church Elm Ferry Forge Garden Granary Harbour
Hazel Heath High Holly King Lake Maple Market Meadow Mill Oak Orchard Park Quarry Queen River School Spring Station
Union Valley Victoria Willow Windmill""".split()
WORKS = {
    "Residential": "Rear extension,Loft conversion,New detached house,Garage conversion,Front porch,Timber deck",
    "Commercial": "Shop front,Office fit-out,Warehouse extension,Change of use to cafe,Illuminated sign",
    "Electrical": "Solar panels,Vehicle charging point,Rewiring,Standby generator",
    "Plumbing": "Water heater,Sewer connection,Heat pump",
    "Demolition": "Demolition of garage,Demolition of outbuildings",
}
PERMIT_STATES = ["Issued", "Completed", "Under review", "Expired", "Withdrawn"]
TRADES = {
    "Restaurant": "Bistro,Grill,Kitchen,Trattoria,Curry House,Noodle Bar",
    "Cafe": "Cafe,Coffee House,Tea Rooms",
    "Takeaway": "Pizza,Fish Bar,Kebabs",
    "Retailer": "Stores,Bakery,Butchers,Deli",
    "Pub or bar": "Arms,Inn,Tavern",
}
PARTS = """calendar,CSV import,dashboard,date picker,email digest,file upload,invoice editor,login page,map view,PDF
export,password reset,payment form,print preview,report builder,search index,settings page,sidebar,sync service,tag
list,user profile,webhook,audit log,backup job,booking form,contact list""".replace("\n", " ").split(",")
FAULTS = """crashes,hangs,shows a blank screen,loses changes,is very slow,returns error 500,ignores the time zone,sends
duplicates,leaks memory,cuts off long names,uses the wrong currency,forgets its filters""".replace("\n", " ").split(",")
OCCASIONS = """after an upgrade,on Firefox,on small screens,with large files,for guest accounts,behind a proxy,in dark
mode,when offline,at midnight,with accented letters,on Windows,after a restart""".replace("\n", " ").split(",")
REMARKS = [
    "I can reproduce it every time with the {part}.",
    "It worked until version 2.{number}.",
    "{person} saw the same at the {town} office.",
    "The log has {number} warnings from the {part} just before.",
    "Clearing the cache helps for about {number} minutes.",
    "It does not happen {occasion}, which is odd.",
    "We have {number} customers waiting for a fix.",
    "Perhaps this is related to the recent work on the {part}.",
]

FAMILY_NAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹"
GIVEN_NAMES = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华建文玉兰志红"
DISTRICTS = "东城区 西湖区 南湾区 北塘区 高新区 临江县 青山县 长宁县 永安市".split()
BRAND_SIGNS = "华鑫恒泰瑞丰宏达盛源康德兴隆金海天宇顺昌永信嘉禾远航中联"
INDUSTRIES = {
    "制造业": "机械制造 电子 食品 纺织 包装材料",
    "批发和零售业": "商贸 医药 建材 汽车销售",
    "建筑业": "建设工程 装饰 园林绿化",
    "信息技术服务业": "科技 软件 网络技术",
    "交通运输业": "物流 运输",
    "农林牧渔业": "农业开发 养殖",
}
COMPANY_STATES = ["存续", "注销", "迁出", "吊销"]
OFFENCES = {
    "市场监督管理局": "销售过期食品 发布虚假广告 使用未经检定的计量器具 未明码标价",
    "生态环境局": "超标排放废水 未按规定贮存危险废物 夜间施工噪声超标",
    "应急管理局": "未开展安全生产培训 占用消防通道",
    "交通运输局": "超限运输 未取得道路运输许可",
}
POLLUTANTS = ["PM2.5", "PM10", "臭氧", "二氧化氮"]
ROADS = "人民路 解放路 中山路 建设路 文化路 滨江大道 迎宾大道 工业园 火车站 体育中心 实验中学 水厂".split()
SIGHTS = "寺 塔 桥 书院 古道 祠堂 牌坊 故居 遗址 石刻 会馆 水库".split()
REGIONS = "中国 江南 岭南 巴蜀 西域 唐代 宋代 明清 近代 当代 欧洲 日本".split()
THEMES = {
    "历史": "城市 海上贸易 科举 货币 漕运 移民",
    "文学": "诗歌 小说 戏曲 民间故事",
    "艺术": "园林 书法 陶瓷 建筑",
    "生活": "饮食 茶文化 服饰",
    "科技": "水利 天文 医药",
}
GENRES = "研究 简史 十讲 概论 图鉴 漫谈 资料汇编".split()
PASSAGES = [
    "位于{district}{road}以北约{number}公里处。",
    "始建于{dynasty}，后经多次修缮。",
    "相传由乡绅{person}捐资兴建。",
    "现存建筑为砖木结构，占地{number}亩。",
    "周围古树参天，溪水环绕，四季景色各异。",
    "曾出土陶器、铜钱等文物{number}件。",
    "每逢农历三月举办庙会，游人众多。",
    "{dynasty}诗人{person}曾在此题咏。",
    "抗战期间一度用作学校和仓库。",
    "对研究当地的交通、商贸与民俗有重要价值。",
    "现由{district}文物管理所负责保护，免费向公众开放。",
    "因洪水受损，近年按原貌重建。",
]


class Dice(random.Random):
    def skewed(self, choices):
        """Earlier choices are more common, as in any real register."""
        choices = list(choices)
        return self.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])[0]

    def day(self, first_year=2016):
        first = date(first_year, 1, 1)
        return (first + timedelta(self.randrange((date(2025, 12, 31) - first).days))).isoformat()

    def mostly(self, value):
        return value if self.random() < 0.88 else None

    def person(self):
        return f"{self.choice(FORENAMES)} {self.choice(SURNAMES)}"

    def address(self):
        return f"{self.randint(1, 240)} {self.choice(PLACES)} {self.skewed(['Street', 'Road', 'Lane', 'Avenue'])}"

    def chinese_person(self):
        return self.skewed(FAMILY_NAMES) + "".join(self.sample(GIVEN_NAMES, self.choice([1, 2, 2])))

    def company(self, industry):
        return f"江州{''.join(self.sample(BRAND_SIGNS, 2))}{self.choice(INDUSTRIES[industry].split())}有限公司"


def _invented(count, make, *unique_fields):
    dice = Dice(f"{make.__name__} {count}")
    records, taken = [], set()
    while len(records) < count:
        record = make(dice, len(records) + 1)
        keys = {record[field] for field in unique_fields}
        if not keys & taken:
            taken |= keys
            records.append(record)
    return records


def permits(count):
    def permit(dice, serial):
        kind, filed = dice.skewed(WORKS), dice.day()
        return {
            "number": f"BP-{filed[:4]}-{serial:04}",
            "address": dice.address(),
            "town": dice.skewed(TOWNS),
            "kind": kind,
            "work": dice.choice(WORKS[kind].split(",")),
            "applicant": dice.person(),
            "contractor": dice.mostly(f"{dice.choice(SURNAMES)} {dice.choice(['Builders', '& Sons', 'Services Ltd'])}"),
            "status": dice.skewed(PERMIT_STATES),
            "filed": filed,
            "value": 500 + 50 * int(dice.lognormvariate(5.5, 1.2)),
        }

    return _invented(count, permit, "number")


def food_businesses(count):
    def business(dice, _):
        trade = dice.skewed(TRADES)
        return {
            "licence": f"FB{dice.randint(10000, 99999)}",
            "name": f"{dice.choice(PLACES + SURNAMES)} {dice.choice(TRADES[trade].split(','))}",
            "type": trade,
            "address": dice.address(),
            "town": dice.skewed(TOWNS),
            "rating": dice.skewed(["Very good", "Good", "Satisfactory", "Improvement needed"]),
            "inspected": dice.mostly(dice.day(2022)),
        }

    return _invented(count, business, "licence")


def tickets(count):
    def ticket(dice, serial):
        title = f"{dice.skewed(PARTS)} {dice.choice(FAULTS)} {dice.choice(OCCASIONS)}"
        words = {"part": dice.choice(PARTS), "occasion": dice.choice(OCCASIONS), "town": dice.choice(TOWNS)}
        remarks = [one.format(number=dice.randint(2, 40), person=dice.person(), **words) for one in REMARKS]
        return {
            "number": serial,
            "title": title[0].upper() + title[1:],
            "body": " ".join([f"The {title}.", *dice.sample(remarks, dice.randint(1, 4))]),
            "author": dice.skewed(FORENAMES[:12]).lower(),
            "label": dice.mostly(dice.skewed(["bug", "regression", "question", "help wanted"])),
            "is_closed": dice.random() < 0.4,
            "day": dice.day(2021),
        }

    return _invented(count, ticket, "title")


def companies(count):
    def company(dice, _):
        industry = dice.skewed(INDUSTRIES)
        return {
            "code": "91339900MA" + "".join(dice.choices("0123456789ABCDEFGHJKLMNPQRTUWXY", k=8)),
            "name": dice.company(industry),
            "representative": dice.chinese_person(),
            "industry": industry,
            "district": dice.skewed(DISTRICTS),
            "capital": dice.mostly(dice.skewed([100, 50, 500, 200, 1000, 10, 300, 2000, 5000])),
            "founded": dice.day(1998),
            "status": dice.skewed(COMPANY_STATES),
        }

    return _invented(count, company, "code", "name")


def penalties(count):
    def penalty(dice, serial):
        office, decided = dice.skewed(OFFENCES), dice.day(2020)
        return {
            "number": f"江{office[0]}罚〔{decided[:4]}〕{serial}号",
            "party": dice.company(dice.skewed(INDUSTRIES)),
            "offence": dice.choice(OFFENCES[office].split()),
            "fine": dice.mostly(500 * dice.randint(1, 200)),
            "office": office,
            "decided": decided,
        }

    return _invented(count, penalty, "number")


def air_samples(count):
    def sample(dice, serial):
        return {
            "样品编号": f"KQ{serial:05}",
            "监测点": f"{dice.choice(ROADS)}站",
            "区县": dice.skewed(DISTRICTS),
            "采样日期": dice.day(2023),
            "首要污染物": dice.skewed(POLLUTANTS),
            "空气质量指数": dice.randint(18, 210),
        }

    return _invented(count, sample, "样品编号")


def books(count):
    def book(dice, _):
        subject = dice.skewed(THEMES)
        return {
            "title": dice.skewed(REGIONS) + dice.choice(THEMES[subject].split()) + dice.skewed(GENRES),
            "author": dice.chinese_person(),
            "subject": subject,
            "publisher": dice.skewed(["江州人民出版社", "江州大学出版社", "远航书局", "嘉禾文艺出版社"]),
            "added": dice.day(),
        }

    return _invented(count, book, "title")


def sights(count):
    """Short articles of a Chinese local gazetteer."""

    def sight(dice, _):
        title = "".join(dice.sample(BRAND_SIGNS, 2)) + dice.skewed(SIGHTS)
        words = {
            "district": dice.skewed(DISTRICTS),
            "road": dice.choice(ROADS),
            "dynasty": dice.skewed("清明宋唐元") + "代",
        }
        passages = [PASSAGES[0], *dice.sample(PASSAGES[1:], dice.randint(3, 6))]
        text = "".join(
            one.format(number=dice.randint(2, 40), person=dice.chinese_person(), **words) for one in passages
        )
        return {"title": title, "text": title + text, "author": dice.chinese_person(), "day": dice.day()}

    return _invented(count, sight, "title")


def articles(count):
    """Entries of the Free On-line Dictionary of Computing (Denis Howe, GFDL), for prose with a real vocabulary."""
    source = unpacked("dict-foldoc=20230119*") / "usr/share/dictd/foldoc.dict.dz"
    entry = r"\n\n([A-Za-z][A-Za-z ]{3,40})\n\n   <([a-z ]+)[^>]*>((?:.+\n\n?   )+?)\((\d{4}-\d\d-\d\d)\)"
    found = {}
    for title, subject, body, day in re.findall(entry, gzip.decompress(source.read_bytes()).decode()):
        text = " ".join(re.sub("[{}]", "", body).split())
        # Plain prose reads the same in every markup language.
        if 150 < len(text) < 1500 and re.fullmatch(r"[\w .,;()'\"-]+", text):
            found[title.casefold()] = {"title": title, "subject": subject, "text": text, "day": day}
    return sorted(Dice(count).sample(list(found.values()), count), key=lambda article: article["title"].casefold())


def shown(records, *fields):
    return [{field: record[field] for field in fields} for record in records]
