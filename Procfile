release: python -m bot db upgrade
worker: python -m bot run
