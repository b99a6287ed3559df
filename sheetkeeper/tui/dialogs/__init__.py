"""What the app can ask, each typed by its answer. They hold no widgets; `widgets/dialog_box.py` shows them."""
