"""Print values.jsonl: 1,000 generator sales records."""

import json
import random
from datetime import date, timedelta

COUNTRIES = {
    "Europe": ["Portugal", "Czech Republic", "Norway", "Italy", "Luxembourg", "Slovenia"],
    "Sub-Saharan Africa": ["Kenya", "Senegal", "Mozambique", "Ghana", "South Africa", "Botswana"],
    "Asia": ["Japan", "Vietnam", "Mongolia", "Sri Lanka", "Indonesia", "Nepal"],
    "Middle East and North Africa": ["Morocco", "Jordan", "Saudi Arabia", "Tunisia", "Oman"],
    "Central America and the Caribbean": ["Costa Rica", "Jamaica", "Panama", "El Salvador"],
    "Australia and Oceania": ["New Zealand", "Fiji", "Papua New Guinea", "Australia"],
    "North America": ["Canada", "Mexico"],
}
REGION_WEIGHTS = [27, 26, 14, 14, 10, 7, 2]
CENTS = {
    "Furniture": (61240, 48115),
    "Toys": (2175, 1290),
    "Kitchenware": (14630, 9455),
    "Garden Tools": (26385, 17120),
    "Books": (1899, 1042),
    "Electronics": (54995, 41370),
    "Footwear": (10950, 4865),
    "Stationery": (935, 512),
    "Sporting Goods": (32410, 20675),
    "Lighting": (18725, 11930),
    "Textiles": (8360, 5245),
    "Hardware": (42215, 30580),
}


def sale(rng: random.Random) -> dict[str, object]:
    region = rng.choices(list(COUNTRIES), REGION_WEIGHTS)[0]
    item = rng.choice(list(CENTS))
    price, cost = CENTS[item]
    ordered = date(2010, 1, 1) + timedelta(days=rng.randrange(2750))
    units = rng.randrange(1, 10_000)
    return {
        "Region": region,
        "Country": rng.choice(COUNTRIES[region]),
        "ItemType": item,
        "SalesChannel": rng.choice(["Online", "Offline"]),
        "OrderPriority": rng.choice("CHML"),
        "OrderDate": f"{ordered}T00:00:00Z",
        "OrderID": rng.randrange(10**8, 10**9),
        "ShipDate": f"{ordered + timedelta(days=rng.randrange(51))}T00:00:00Z",
        "UnitsSold": units,
        "UnitPrice": price / 100,
        "UnitCost": cost / 100,
        "TotalRevenue": units * price / 100,
        "TotalCost": units * cost / 100,
        "TotalProfit": units * (price - cost) / 100,
    }


generator = random.Random(2022)
print(json.dumps({"Sales": [sale(generator) for _ in range(1_000)]}, separators=(",", ":")))
