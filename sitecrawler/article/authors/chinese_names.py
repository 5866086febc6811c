"""Whether some characters are a Chinese name: a surname dictionary, then the mutual information inside.

The mutual information of a name is log2 P(its characters together, as a name) / Π P(each, in any text).
It is high for 张伟 and low for 方面. scripts/derive_name_statistics.py makes the statistics.
"""

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

# The Hundred Family Surnames, with those in use today that it lacks. Simplified forms only.
SURNAMES = frozenset(
    "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许何吕施张孔曹严华金魏陶姜戚谢邹喻柏水窦章云苏潘葛奚范彭郎鲁韦"
    "昌马苗凤花方俞任袁柳酆鲍史唐费廉岑薛雷贺倪汤滕殷罗毕郝邬安常乐于时傅皮卞齐康伍余元卜顾孟平黄和穆萧尹"
    "姚邵湛汪祁毛禹狄米贝明臧计伏成戴谈宋茅庞熊纪舒屈项祝董梁杜阮蓝闵席季麻强贾路娄危江童颜郭梅盛林刁钟徐"
    "邱骆高夏蔡田樊胡凌霍虞万支柯昝管卢莫经房裘缪干解应宗丁宣贲邓郁单杭洪包诸左石崔吉钮龚程嵇邢滑裴陆荣翁"
    "荀羊於惠甄曲家封芮羿储靳汲邴糜松井段富巫乌焦巴弓牧隗山谷车侯宓蓬全郗班仰秋仲伊宫宁仇栾暴甘钭厉戎祖武"
    "符刘景詹束龙叶幸司韶郜黎蓟薄印宿白怀蒲邰从鄂索咸籍赖卓蔺屠蒙池乔阴胥能苍双闻莘党翟谭贡劳逄姬申扶堵冉"
    "宰郦雍郤璩桑桂濮牛寿通边扈燕冀郏浦尚农温别庄晏柴瞿阎充慕连茹习宦艾鱼容向古易慎戈廖庾终暨居衡步都耿满"
    "弘匡国文寇广禄阙东欧殳沃利蔚越夔隆师巩厍聂晁勾敖融冷訾辛阚那简饶空曾毋沙乜养鞠须丰巢关蒯相查后荆红游"
    "竺权逯盖益桓公肖闫付覃兰岳代邝麦涂佟牟商佘南哈海丛苑迟楼区冼原初战展门盘植帅苟鄢岩玉阳朴智银粟隋鹿豆"
    "虎官邸刑来揭漆母过楚晋伦卿修税字丘亓仝但况凡励呼奉姒宾寻巨库底延律忻恽才敬普朗木栗桐檀毓汝泮洛渠漫潜"
    "玄由留皇矫磨禚禤稽竹练续綦羌胜臣舍芦英茆菅蒿藏虢衣补言訚谌谯贠贵赫蹇辜逢邾郅郇酒钦铁锁阿陕随雒青靖顿"
    "首香骈鲜麒位佴侍保候光兴冒力勇卯占员哀回堂塔奇孝宇宛完定宝密尉尧崇帖年庹弋弭彤德慈扎承招拓操攸昂曼杞"
    "杲汉沐法浮淡"
)
COMPOUND_SURNAMES = frozenset(
    "欧阳 太史 端木 上官 司马 东方 独孤 南宫 万俟 闻人 夏侯 诸葛 尉迟 公羊 赫连 澹台 皇甫 宗政 濮阳 公冶 "
    "太叔 申屠 公孙 慕容 仲孙 钟离 长孙 宇文 司徒 鲜于 司空 闾丘 亓官 司寇 颛孙 壤驷 公良 漆雕 乐正 谷梁 "
    "拓跋 轩辕 令狐 段干 百里 呼延 东郭 羊舌 微生 梁丘 左丘 西门 淳于 单于 完颜 纳兰 贺兰 范姜 张简".split()
)

LONGEST = 4
_COMPOUND_BITS = 6.0  # A compound surname is rarely anything else.
_DOUBLE_SURNAME_COST = 4.0  # As in 陈林美玲: few names hold both parents' surnames, or a husband's.
_ODD_SURNAME_BITS = -5.0  # As little as the least likely in the dictionary.


class _Statistics(NamedTuple):
    surname: dict[str, float]
    given: dict[str, float]
    words: dict[str, float]
    places: frozenset[str]
    simplified: dict[int, int]


def simplified(text: str) -> str:
    """The text in Simplified characters, position for position."""
    return text.translate(_statistics().simplified)


def is_place(text: str) -> bool:
    return text in _statistics().places


def has_surname(name: str) -> bool:
    return name[:1] in SURNAMES or name[:2] in COMPOUND_SURNAMES


def mutual_information(name: str) -> float:
    """How strongly Simplified characters hold together as a name, less how strongly as a word, in bits."""
    if not 2 <= len(name) <= LONGEST:
        return -math.inf
    statistics = _statistics()
    bits = statistics.surname.get(name[0], _ODD_SURNAME_BITS)
    given = name[1:]
    if len(name) > 2 and name[:2] in COMPOUND_SURNAMES:
        bits, given = _COMPOUND_BITS, name[2:]
    elif len(name) == LONGEST:
        bits += min(0, statistics.surname.get(name[1], _ODD_SURNAME_BITS)) - _DOUBLE_SURNAME_COST
        given = name[2:]
    bits += sum(statistics.given.get(char, 0) for char in given)
    as_word = statistics.words.get(name, 0)
    if len(name) > 2 and name[:2] not in COMPOUND_SURNAMES:  # 高兴地 opens with a word, but so does 高峰林.
        as_word = max(as_word, statistics.words.get(name[:2], 0) / 2)
    return bits - max(0, as_word)


@cache
def _statistics() -> _Statistics:
    data = json.loads(files("sitecrawler.article").joinpath("data/chinese_names.json").read_bytes())
    forms = str.maketrans(data["traditional"], data["simplified"])
    return _Statistics(
        data["surname"], data["given"], data["words"], frozenset(data["places"].split()), forms
    )
