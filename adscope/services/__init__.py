"""One function per use case. They return frozen values, never table rows."""
