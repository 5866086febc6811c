"""How prices are printed."""

import re

_SIGN = (
    r"[$€£¥￥₹₩₽]|[A-Z]{1,2}\$|USD|EUR|GBP|CHF|CNY|RMB|JPY|PLN|CZK|HUF|RON|SEK|NOK|DKK|AUD|CAD|HKD|TWD"
    r"|zł|Kč|Ft|lei|kr\.?|руб\.?|[万萬亿]?[元円원]|[万萬]"
)
_PER = r"(?:\s?/\s?[^\W\d]{1,5}²?)?"
_AMOUNT = r"\d[\d.,'\s]{0,16}-?"

CURRENCY = re.compile(f"(?:{_SIGN}){_PER}")
AMOUNT = re.compile(_AMOUNT)
PRICE = re.compile(rf"(?:(?:{_SIGN})\s?{_AMOUNT}|{_AMOUNT}\s?(?:{_SIGN})){_PER}\*?")
