from typing import Literal

Api = Literal["bytes", "text", "stream"]
Mode = Literal["whole", "each"]
Operation = Literal["serialize", "deserialize", "open", "from_plain", "to_plain"]
Status = Literal["ok", "lossy", "unsupported", "unavailable", "failed"]
Gc = Literal["excluded", "included"]
