"""The endings of video and photo files, for the decoder and for the list of formats."""

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".mkv", ".avi", ".webm", ".mts", ".ts", ".wmv", ".mpg")
CAMERA_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png")
PHOTO_SUFFIXES = (*CAMERA_PHOTO_SUFFIXES, ".bmp", ".tif", ".tiff", ".webp")
