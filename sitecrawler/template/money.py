"""How prices are printed."""

import re

SYMBOLS = "$€£¥￥₹₩₽"
_CODES = (
    "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY KES KRW MXN MYR NGN "
    "NOK NZD PEN PHP PKR PLN RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
).replace(" ", "|")
_SIGN = rf"[{SYMBOLS}]|[A-Z]{{1,2}}\$|{_CODES}|zł|Kč|Ft|lei|kr\.?|руб\.?|[万萬亿]?[元円원]|[万萬]"
_PER = r"(?:\s?/\s?[^\W\d]{1,5}²?)?"
_AMOUNT = r"\d[\d.,'\s]{0,16}-?"

CURRENCY = re.compile(f"(?:{_SIGN}){_PER}")
AMOUNT = re.compile(_AMOUNT)
PRICE = re.compile(rf"(?:(?:{_SIGN})\s?{_AMOUNT}|{_AMOUNT}\s?(?:{_SIGN})){_PER}\*?")
