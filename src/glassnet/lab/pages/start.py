"""What a tab asks when it opens, and again now and then to show that it is still there."""

from fastapi import APIRouter

from glassnet.lab.safety import MAX_UPLOAD_BYTES
from glassnet.lab.tabs import CurrentTab

router = APIRouter()


@router.get("/start")
def start(tab: CurrentTab) -> dict[str, object]:
    return {"page": "digits", "max_upload_bytes": MAX_UPLOAD_BYTES}
