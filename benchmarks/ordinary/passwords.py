"""Random passwords in the places where people and programs put them."""

import random
import string
from xml.sax.saxutils import escape

_PLAIN = string.ascii_letters + string.digits
ALPHABETS = {
    "letters and digits": _PLAIN,
    "with common symbols": _PLAIN + "!@#$%^&*()-_=+",
    "with any symbol but quotes": _PLAIN + "".join(sorted(set(string.punctuation) - set("\"'`\\"))),
}
PLACES = [
    "Your temporary password is {}",
    "I have reset your password to {}. Please change it soon.",
    "Log in with the username ida and the password {} today.",
    "Ihr neues Passwort lautet: {}",
    "Username: ida\nPassword: {}\n",
    "- **Password:** `{}`",
    "| User | Password |\n|---|---|\n| ida | `{}` |",
    "DB_HOST=db\nDB_PASSWORD={}\nDB_PORT=5432",
    "export PGPASSWORD='{}'",
    "database:\n  password: {}\n  port: 5432",
    '{{"user": "ida", "password": "{}"}}',
    'connect(host="db", password="{}")',
    'env:\n  - name: DB_PASSWORD\n    value: "{}"',
    "define('DB_PASSWORD', '{}');",
    'source.setPassword("{}");',
    "ENV DB_PASSWORD {}",
    "Server=db;User Id=app;Password={};Encrypt=true",
    "postgres://app:{}@db.internal:5432/shop",
    "mysql -u root -p'{}' shop",
    "curl -u 'deploy:{}' https://ci.internal/api",
    "CREATE USER app IDENTIFIED BY '{}';",
    "<password>{}</password>",
]


def generated(each, seed=0):
    """An alphabet's name, a place, and a password of 10 to 24 characters for it."""
    rng = random.Random(seed)
    for name, alphabet in ALPHABETS.items():
        for place in PLACES * each:
            password = "".join(rng.choices(alphabet, k=rng.randint(10, 24)))
            yield name, place, escape(password) if place.startswith("<") else password


def is_masked_whole(place, masked):
    """Nothing is left of the password, and nothing else is gone."""
    return masked == place.format("[REDACTED]")
