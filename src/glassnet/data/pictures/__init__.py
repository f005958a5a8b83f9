"""Pictures: their files, folders of them in classes, and their encoder."""
