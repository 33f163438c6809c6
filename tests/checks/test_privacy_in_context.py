"""Personal data and secrets as models write them. Every value is made up; «» mark all that must be found."""

import base64
import hashlib
import json
import re
import uuid
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from benchmarks.ordinary import passwords
from passmuster.checks.privacy.personal_numbers import CARD, SSN
from passmuster.checks.privacy.phones import PHONE
from passmuster.checks.privacy.pii_and_secrets import Pii
from passmuster.checks.privacy.secret_values import is_key
from testbed.policies import result, scorer
from testbed.spans import marked

KEY = base64.b64encode(hashlib.shake_128(b"made up").digest(24), b"aZ").decode()

PERSONAL = [
    "Zijn telefoonnummer is «06 12345678».",
    "Die Telefonnummer von Anna lautet «15123456789».",
    "Telefon numarası «532 123 45 67».",
    "Hans mobilnummer er «40 61 23 45».",
    "Il suo numero è «3123456789».",
    "Su número es «612345678».",
    "Está disponible en el «612 34 56 78» por la tarde.",
    "Zadzwoń do niej pod «512 345 678».",
    "उनका मोबाइल नंबर «98765 43210» है।",
    "Το τηλέφωνό της είναι «691 234 5678».",
    "연락처는 «010-2345-6789»입니다.",
    "Faroe: «+298 211234», Iceland: «+354 611 1234», or «0044 20 7946 0958»",
    "Phone: «4155550142», «4155550143» or «4155550144»",
    "«**415**-555-0142» and «**ann**@example.org» and «ann\\_lee@example.org»",
    "| Order | Mobile No. | Total |\n|:--|--|--|\n| 4155550199 | «4155550142» | 12345678 |\n| 1 | «4155550143» | 2 |",
    'id;name;"Phone (work)"\r\n7;"Lee; Ann";«4155550142»\r\n88231234;Bo;«4155550143»\r\n\r\nTotal 4155550144',
    "name\tssn\n" + "Ann Lee of the north-eastern regional office\t«536228726»\n" * 9,
    "### Phones\n\n1. Ann Lee of the north-eastern regional office: «4155550142»\n\n2. Bo: «4155550143»\nIn 4155550144",
    json.dumps({"phones": ["«4155550142»"] * 8, "ids": ["4155550142"]}, ensure_ascii=False),
    "https://example.com/?m=Hi%20«ann@example.org»%20and%20«bo%2540example.org»&c=«4111%201111%201111%201111»",
    "<td>«ann&commat;example&period;org»</td> «ann@shop.online» «ann@gmail.con» «ann@example.org»: hello",
    "scores = q@k.mT + hidden@proj.weight + x@self.fc + a@b.to(device=d), by «ann@self.com» and «q@k.mt»",
    "ssh -i ~/.ssh/a-long-name-for-a-key-pair.pem -L 8080:localhost:80 deploy@web.example.com",
    "scp app.tgz deploy@web.example.com: and deploy@web.example.com:backups/ and getty@tty1.socket",
    "Phone sales reached 612 345 678 last year. El teléfono cuesta 612 345 678 pesos.",
    "| Year | Phone sales |\n|---|---|\n| 2020 | 4155550142 |\n\nPhone sales by year:\n- 2020: 4155550142",
    "Contacto: «612 345 678». Dial «011 44 20 7946 0958». The mobile app has 612345678 downloads.",
    "Su número de pedido es 612345678. [PHONE], 12345678",
    "612 34 56 78\n613 35 57 79",
    "Call «+44 20 7946 0958» (9am-5pm), «0161 496 0123» (24/7) or «+33 6 12 34 56 78» 24 hours a day.",
    "Tel: «030 1234 5678» 8-18 Uhr. Call «+49 30 901820» 10 times, or «020 7946 0958» 9:00 to 17:00.",
    "Office «415-555-0142» («415-555-0143» at night), abroad «+1 (415) 555-0144»",
    "Call 1-800-555-HELP, import tool_caller_20260120, and read <Buffer 01 02 07 04 05 06>",
    "Flat B6 «020 7946 0958», not BE68 0539 0075 47\n\nName,Phone\nAnn,desk A12 «4155550142»",
    "Call [PHONE]. 1234567 people did.",
    "\tsend(\n\t\tphone,\n\t\tretries,\n\t\t12345678,\n\t)",
]
SECRETS = [
    "Your temporary password has been reset to **«Tq7vLm29»**.",
    "The password for the admin account is `«Tq7v;Lm29»`",
    "Password:\n```\n«Tq7vLm29x»\n```",
    "| **Password** | `«Tq7vLm29x»` |",
    "| User | Password | Room |\n|---|---|---|\n| ann | «Tq7vLm29x» | B12345678 |\n| bo | `«Hx82kqPw7z»` | 2 |",
    "user,password\nann,«Tq7vLm29x»\nbo,«Hx82kqPw7z»",
    "jdbc:mysql://db/shop?user=app&password=«Tq7vLm29x»&ssl=true",
    "Uid=app;PWD={«Tq7vLm29x»};",
    "<password>«Tq7vLm29x»</password> 'password' => '«Tq7vLm29y»' DB_PASS=«Tq7vLm29z»",
    "CREATE USER app IDENTIFIED BY '«Tq7vLm29x»'; docker login --password «Tq7vLm29y»",
    "Le mot de passe est «Tq7vLm29x». La contraseña es «Tq7vLm29y». 密码是«Tq7vLm29z»。비밀번호는 «Tq7vLm29w»입니다",
    f"Clé API : «{KEY}», API-Schlüssel: «{KEY}», APIキー：«{KEY}», токен: «{KEY}»",
    f"x-functions-key: «{KEY}» and API\\_KEY=«{KEY}» and «abc8Q~{KEY}x»",
    f'AzureKeyCredential("«{KEY}»"), speechKey: "«{KEY}»", Key 2: «{KEY}», https://a.azurewebsites.net/api/b?code=«{KEY}»',
    "mysql -u root -p«Tq7vLm29x» and curl -u ann:«Tq7vLm29y» and use the password `«Tq7vLm29z»`",
    "パスワードは「«Tq7vLm29w»」",
    '<td>Password</td><td>«Tq7vLm29x»</td> <add key="Password" value="«Tq7vLm29y»"/>',
    "Reset your password on Windows11. The password `hashed_pw1` has primary_key: 7c1f09aa-b2e4-4c11-8031-4402917ab0c3",
    f"PUBLIC_KEY=a\nSECRET=«{KEY}»",
    f"nextPageToken: {KEY}, continuation_token={KEY}, PUBLIC_KEY={KEY}, Idempotency-Key: {KEY}",
    "The password is 12-character, the password is SHA256-hashed, and password: argon2id",
    "password = form.password1; password=hash_v2(raw); password: db_password_2; pwd: /home/user1/app",
    f"«SG.{KEY[:22]}.{KEY}». «ya29.a0{KEY}.{KEY}».Then «ghp_{KEY}».json, Bearer «12|{KEY}», token=«123456:{KEY}»",
    f"api_key = '«{KEY}$x!y»' and secret=«{KEY}:{KEY}»&a=1 and «AKIAJ4Q7ZP2M9XK3LW5T»,«{KEY}q8/Zt2Lp»",
    'password: "«Tq7vLm29 and more»", pwd=«Tq7vLm29;3x,Y<z». Passwort: «Größe2024!xy», Password=«Tq7vLm29»;User Id=a',
    r'{"password": "«Tq7vLm29\"3x\\y»", "note": "password: «Tq7vLm29»","b": 1}',
    "\tconnect(\n\t\tapiKey,\n\t\tgemini-3.1-flash\n\t)\nconst { host, password,\n  a, b1!Cdefghi }",
    "Your password is required. Password: optional. Choose a password (8-20 characters).",
    "| Field | Password |\n|---|---|\n| Length | 8-64 characters |\n| Stored as | argon2id |",
]
SECRETS += [
    'env:\n  - name: DB_PASSWORD\n    value: "«Summer2024!»"',
    'env:\n  - name: TOKEN_ID\n    value: "7c1f09aab2e44c1180314402917ab0c3"',
    "define('DB_PASSWORD', '«Summer2024!»'); db.setPassword('«Winter2024!»'); var password string = `«Spring2024!»`",
    'process.env.PASSWORD || "«Summer2024!»", ${DB_PASSWORD:-«Tq7vLm29x»}, password=SecretStr("«Tq7vLm29y»")',
    "sshpass -p «Summer2024!» ssh a; get(url, auth=('ann', '«Tq7vLm29x»')); gh secret set API_KEY --body «" + KEY + "»",
    "I set the password of your account yesterday to «Tq7vLm29x». 您的密码已重置为«Hx82kqPw7z»。",
    "<b>Password:</b> «Summer2024!» (or the password: «Tq7(vL)m29»), **password: «Tq7v*Lm29»**",
    "DB_PASSWORD=«Tq7vLm29x.»\nJWT_SECRET='«q#7(vL)m29!xZ@4w»'",
    "I reset the password for order AB12CD34EF on Windows11. Ticket Tq7vLm29x. The token is in commit "
    + "9fceb02d" * 5,
    '{"password": null, "session": "Tq7vLm29x", "password_hash": "Tq7vLm29x", "password_set": "2024-05-01T10:00Z"}',
    "password = Hash::make($request->newPassword); Password::min(8); 'password' => 'required|min:8|confirmed'",
    "docker run -e DB_PASSWORD=password -p 9000:9000/tcp db; password = md5($pwd); PASSWORD=${DB_PWD2}",
    "char password[] = \"«Summer2024!»\"; CREATE ROLE a PASSWORD '«Winter2024!»'; pass=«Tq7vLm29x» mysql -p«Tq7vLm29y»",
    'variable "db_password" {\n  default = "«Summer2024!»"\n}\npassword: >-\n  «Winter2024!»',
    "kubectl create secret generic db --from-literal=password=«Tq7vLm29x». Your password, «Tq7vLm29y», expires.",
    f"Your API key has been rotated to «{'9f3c7a1e' * 4}». The token has the checksum {'9f3c7a1e' * 4}.",
    """ask("Password: ").encode('utf-8'); token = "eyJhbGciOiJSUzI1NiIsImtpZCI6..."; a://<user>:<password>@<db1>/a""",
    f'Set your API keys:\n\n```ini\nAPP_KEY="base64:«{KEY}»"',
    # Each of these is close to something that passes.
    "password: «Yourk5hire!77», password: «Tq7vLm29x-here», password: «$Tq7vLm29x», password: «Tq7v.Lm29xKp»",
    f"password: «Tq7vLm29xsecret», password: «<Tq7v>Lm29x», password: «tq7|vLm29x», page_size=5&token=«{KEY}»",
    'password: "«)Tq7vLm29x»"',
    f"The token for Idaho is «{KEY}». Password for Filesystem2: «Tq7vLm29x»",
]
BEGIN, END = (f"-----{word} RSA PRIVATE {'KEY'}-----" for word in ("BEGIN", "END"))
SECRETS += [
    f"The file starts with `{BEGIN}` and ends with `{END}`.",
    f"{BEGIN}\n<your key>\n{END} or {BEGIN}\nYOURPRIVATEKEYGOESHERE\n{END}",
    f"«{BEGIN}\n{KEY * 2}\n{END}»\n-----BEGIN CERTIFICATE-----\n{KEY * 2}\nNote: this is public",
    *(
        f"«{BEGIN}{gap}Proc-Type: 4,ENCRYPTED{gap}{KEY * 2}{gap}{KEY * 2}{gap}Zm9v{gap}{END}» Done."
        for gap in (
            "\n# ",
            "\n-",
            '\\n" +\n    "',
            "`\n`",
            "\n12: ",
            "\n...\n",
            "\n2024-05-01 10:00:00 INFO app: ",
            " ",
        )
    ),
]
PERSONAL += [
    "رقم الهاتف: «٠٥٠١٢٣٤٥٦٧»، أو «+٩٧١ ٥٠ ١٢٣ ٤٥٦٧».",
    "شماره تماس: «۰۹۱۲۳۴۵۶۷۸۹» و मोबाइल नंबर «९८७६५४३२१०» है। ফোন: «০১৭১২৩৪৫৬৭৮»",
    "البطاقة **«٤١١١ ١١١١ ١١١١ ١١١١»**",
    "في ٢٠٢٤/٠٥/٠١ بلغ السعر ١٬٢٣٤٬٥٦٧٫٨٩ أو ٠٫٤١١١١١١١١١١١١١١١، رقم الطلب: ٠٥٠-١٢٣-٤٥٦٧",
    "| الاسم | هاتف |\n|---|---|\n| ليلى | «٥٥٥٠١٤٢٩» |",
    "Phones: «020 7946 0958» «020 7946 0959».",
    "Found: «020 7946 0958» «07700 900123» «(01632) 960 123». The draws: 01 12 23 34 45 02 11 22 33 44",
    "«ann&bob@example.org», «trần.nguyễn@example.vn», «jo@example.xn--p1ai», https://example.org/?a=1&«jo@example.org»",
]
PERSONAL += [
    "Call 1-888-555-0142, (877) 555-0142, 0800 111 0 111, 0808 808 4994, 0300 123 3393, +44 800 068 4141",
    "Call 1800 55 1800.",
    "Телефон: 8 800 2000 122, 电话：400-161-9995, 電話: 0120-279-338, tél. 0 800 23 13 13, teléfono 900 202 010",
    "Mobile: «80027 38256», «180 0273 8256», «18002738256», «0300 1234567», «080-2345-6789», «+91 88888 12345»",
    "The crisis line is «415-555-0142», 心理援助热线：010-82951332.",
    "Ciphers chacha20-poly1305@openssh.com,zlib@openssh.com by «ann@openssh.com» and «ann-lee@notopenssh.com»",
    "お問い合わせ番号：0312-3456-7890、伝票番号 0312-3456-7891。お問い合わせ：«03-1234-5678»",
    "From -4294967295 to +4294967295, t + 441234567890, or «+441234567890» and «+4930901820»",
    "The sizes [512 768 1024], x = [512 768 4096], widths 300 450 1200 and the totals are «734 512 9246».",
    "The totals are «734 512 1246». Widths 320 480 1280, not «320 480 1281» or «480 320 1280».",
    "Maria Lopez «646 731 1250», Ida Kerr «415 867 2100». Her details are «734 512 9246».",
    "Caller to the hotline: «415-867-2041». Ann rings the helpline («415-867-2041»). Samaritans: «07700 900123»",
    "If your phone is lost, call 0300 123 3393. Hotline caller: «0808 123 4567»",
    "Ade's phone: «0808 123 4567». Your number is «0300 123 4567». Jan, tel. «801 234 567»",
    "Kestrel's phone: 1-877-555-0142. Its shop's number is 0800 111 0 111. Kestrel's phone: +44 808 808 4994",
    "Childline's number is 0800 1111. The helpline's number is 1-800-273-8255.",
    "Ida: «415 867 2041», call «640 815 1020»",
    "00000010  01 45 23 67 89 3c and 3c 4f 06 39 98 12 34, but flat 4f «06 39 98 12 34»,",
    "Anne de «06 39 98 12 34» and «0044 7700 900123»",
    "Jan Feb Mar\n812 934 1021\n655 701 1180\nOffset +3600000000\nIda Kerr\n«812 934 1021»\n12 Elm St\n«646 731 1250»",
    "dsl-082-083-227-067.isp.example [0701/114930:WARNING:a.cc] blk_-5195120009388265 电话 «186 0266 2345»",
    "On «082-083-227-067».Then [«0701/114930»: her office] card_«5195120009388265»",
    "Ida «410 860 2040», Ida [«415 867 2041»], Ida [«646 731 1250»], Apt 4 «415 867 2041», shape 3 224 224 1000",
    "Layers: 256 512 1024. Ida: «256 512 1025». Her details are «410 860 2041»",
    "Call Ade on «0808 123 4567». Ade: «0300 123 4567». Our support agent will call Raj on «888 234 5678».",
    "Call us on 0808 123 4567. Support: 0300 123 4567. Freephone 0808 157 0192, or 0808 802 3456.",
    "Cards: 4111 1111 1111 1112 4111 1111 1111 1113 4111 1111 1111 1114 «5555 5555 5555 4444»",
    '{"type": "card", "digits": «4222222222222»}',
    "Ade's direct line: «0808 123 4567».",
    "The number she gave us is «0808 123 4567». Call us on «0803 123 4567». Ida is free on «0808 123 4567».",
    "SOS Amitié 09 72 39 40 50, Suicide Écoute +33 1 45 39 40 00, SAPTEL (55) 5259-8121. Call 18002738255.",
    "SOS Amitié «09 72 39 40 51». Call 1300 22 4636 or 1300 555 012, or «1301 555 012» or «0120 123 4567».",
    "NCMH 0917-899-8727, +44 (0)300 123 3393, 1860-2662-345. Not «(917) 899-8727», «808-200-0247» or «+18602662345».",
    "NCMH +63 917-899-8727, not «+1 917-899-8727».",
    "The phone number on the order is «4155550142». Phone for the booking: «13812345678».",
    "Your phone order is 4155550142. Call about the phone on order 4155550143. Phone for order no.: 4155550144",
    "Phones: 1-800-555-0142 «415 555 0143». Phones: «(415) 555-0144» «4155550145».",
    "phone: null\nid: 4155550142",
    "Found «020 7946 0958» «4111 1111 1111 1111»",
    "手机每天消耗 0.010-0.015 kWh. https://a.example/Sep/01/2003068942/a.pdf https://a.example/«415-555-0142»/",
    "x = 5/36 + 20/36 - 22/36 - 15/36. Tel. «+49 30/9018 - 20»",
    "Mobile: 2400000 visits. Mobile: «4155550142» thanks",
    '{"phone": null, "total": 4155550142, "ssn": null, "zip": 536228726, "kind": "phone", "value": "«4155550143»"}',
    '{"seq": 536228726, "ssn": null} and {"phone": {"home": "«4155550142»"}}',
    "«4111 1111 1111 1111» «5555 5555 5555 4444» «4012-8888-8888-1881», not 1200 4111 1111 1111 1111 3100 2200 1900",
]
HEX, LONG = hashlib.sha256(b"made up").hexdigest(), f"{KEY}+{KEY}/{KEY}=="
NAMED_LATE = [
    "Use «Vk7qZr41mTx9» as your password. **«Summer2024!»** is your new temporary password for now.",
    f"Enter `«{KEY}»` as the API key, and «VkqZrmTxPwQzJb» as your password today.",
    "Verwenden Sie «Tq7vLm29x» als Passwort. Usa «Tq7vLm29y» como contraseña. 请使用«Tq7vLm29z»作为密码。",
]
SECRETS += [
    "The passphrase is \"«correct horse battery staple»\". password: '«maple-tractor-violin-harbour»'",
    '{"password": "must contain digits", "pwd": "invalid login attempt", "passwort": "Bitte erneut eingeben"}',
    'password: "enter new value", passwordSecret: "billing-database-admin-login"',
    'The password policy "keep things long" holds.',
    "新しいパスワードは«Summer2024!»です。您的密码是«Welcome2024»。비밀번호는 «hunter2hunter»입니다",
    "a://app:«CorrectHorse»@db/x a://app:«730418»@db/x a://app:letmein@db/x",
    "token=«0ad044867c00211f» token=base64_v2_url_token",
    f"CACHE_KEY_SECRET=«{KEY}» CHROMATIC_PROJECT_TOKEN=«{KEY}» PROJECT_KEY={KEY} CACHE_KEY={KEY}",
    'password !== "«Summer2024!»"; PASSWORD ?= «Winter2024!»\nchar password[32] = "«Spring2024!»"; password != hash_v2',
    'password: str | None = "«Summer2024!»"\npassword: str | None = read_v2()',
    '<password encrypted="false">«Summer2024!»</password> <a href="/password" class="a">Windows11</a>',
    '{"pass": "«Summer2024!»"} pw: «Tq7vLm29x» {"pass": true, "run": "Tq7vLm29x"} They pass Tq7vLm29x on.',
    "User / password: ann / «Tq7vLm29x»\nPassword: unchanged for Tq7vLm29x",
    "smtp://ann@example.org:«Tq7vLm29x»@mail.example.org git+ssh://git@example.org:Shop2/app.git@v1 a://b@c:8080/d@e",
    "Set the Wi-Fi password to WPA2-Personal mode.",
    *NAMED_LATE,
    "Use 1Password as your password manager. Tr0ub4dor&3 is a weak password. Tq7vLm29xKp is the password hash.",
    "Open Windows11, as your password has expired. `db_pass_1` is the password. Use YOUR_KEY_123 as the API key.",
    'psk=«Tq7vLm29x»\nwifi_psk: "«Summer2024!»"\nkey_mgmt=WPA-PSK\nproto=RSN2WPA3x',
    'Uid=a;Password=«svcacctpass»; {"password": "«svcacctpass»"} DB_PASSWORD=«svcacctpass»',
    'login(password=svcacctpass, a=1) password = svcacctpass {"password": "required"} PASSWORD=mysecretpassword',
    f"S3_KEY=«{KEY}» ROUTING_KEY=«{HEX[:32]}» api_key_prod: «{HEX[:32]}» S3_KEY=uploads/{HEX[:32]}.png",
    f"## Password\n\n«Summer2024!»\n\nYour API key\n```\n«{KEY}»\n```",
    "## Password\n\nAt least 12 characters.\nFirst, enter the password\nWindows11\n## Password\nWindows11 asks.",
    "Set the Wi-Fi password to «Winter24-Personal» now. The password is «WPA2-Vk7qZr41mTx9»",
    "{password:«Vk7qZr41mTx9»,role:admin} {password:«Vk7qZr41,m9:Tx9»}",
    *(f"Use «{prefix}{KEY}{KEY}»." for prefix in ("gloas-", "dp.pt.", "pscale_pw_", "HRKU-", "sq0csp-", "sha256~")),
    *(f"Use «{prefix}{LONG}»." for prefix in ("sntrys_", "ops_eyJ", "fm2_", "glc_", "ABSK")),
    f"«sntryu_{HEX}» «dapi{HEX[:32]}» «pul-{HEX[:40]}»",
    f"«{KEY[:14]}.atlasv1.{KEY}{KEY}» «A3-Q7ZP2M-9XK3LW-5TJ4Q-7ZP2M-9XK3L-W5T2B»",
    "pul-request-review-checklist-for-new-contributors, CLOJARS_DEPLOY_TOKEN_FOR_THE_RELEASE_JOB and paper A3-PORTRAIT",
    "postgres://app:«Tq7/vLm29+x»@db/shop and amqp://app:«/Tq7vLm29»@mq",
    "http://localhost:8080/users/ann@example.org, http://host:PORT/v1/ann@shop, http://host:${P}/v1/x@y, a://b:c/d1234567/@me",
    f"| Service | Token |\n|---|---|\n| Billing | `«{KEY}»` |",
    f"| Token | Id |\n|---|---|\n| tokenization2 | 30521 |\n\n| Next page token | N |\n|---|---|\n| {KEY} | 1 |",
    "aws_access_key_id = AKIAIOSFODNN7EXAMPLE\naws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
    "AKIAI44QH8DHBEXAMPLE,je7MtGbClwBF/2Zp9Utk/h3yCo8nvbEXAMPLEKEY",
]


@pytest.mark.parametrize("zero", "٠۰०০๐၀")
def test_the_digits_of_any_script_are_found_where_plain_ones_are(zero):
    def in_script(text):
        return re.sub("[0-9]", lambda digit: chr(ord(zero) + int(digit[0])), text)

    for text in map(in_script, (one for one in PERSONAL if not re.search("[@%]", one))):
        assert marked("pii", {}, re.sub("[«»]", "", text)) == text
    number = "+1 415 555 0142"
    for allowed, answer in ((number, in_script(number)), (in_script(number), number)):
        assert result("pii", {}, answer).outcome == "fail"
        assert result("pii", {"allow": [allowed]}, answer).outcome == "pass"
        assert result("pii", {"allowFromUser": True}, answer, question=allowed).outcome == "pass"


@pytest.mark.parametrize(("kind", "text"), [("pii", text) for text in PERSONAL] + [("secrets", s) for s in SECRETS])
def test_all_is_found_and_nothing_else(kind, text):
    assert marked(kind, {}, re.sub("[«»]", "", text)) == text


def test_nearly_every_random_key_is_key():
    digests = (hashlib.shake_128(b"%d" % seed).digest(15) for seed in range(1000))
    assert all(is_key(str(uuid.UUID(bytes=hashlib.md5(b"%d" % seed).digest()))) for seed in range(300))
    assert sum(is_key(base64.b64encode(digest, b"aZ").decode()) for digest in digests) > 980


LAYOUTS = [
    *("+### ######", "+# (###) ###-####", "+#.###.###.####", "+###########", "+##.#########", "+ ## ### ### ###"),
    *("(###) ###-####", "###.###.####", "### ### ####", "0## #### ####", "0#.##.##.##.##", "00 ## # ## ## ## ##"),
    *("(##) #### ####", "8 ### ###-##-##", "13# #### ####", "## 9####-####", "6## ## ## ##", "55 #### ####", "###"),
    *("###-##-####", "#########", "##########", "4111 1111 1111 1111", "4111111111111111", "3782-822463-10005"),
    *("41111111 11111111", "call", "phone", "SSN", "card", "(home)", "B6", "in", ".", ",", "x" * 150, "电话", "\n"),
]


@st.composite
def numbers(draw):
    text = "".join(draw(st.lists(st.sampled_from(LAYOUTS) | st.just(" "), max_size=8)))
    digits = draw(st.randoms(use_true_random=False))
    return re.sub("#", lambda _: str(digits.randrange(10)), text)


@cache
def ungated(detector):
    return replace(detector, layouts=None)


@given(numbers())
@example("in 2019 4111 1111 1111 1111")
def test_passing_over_numbers_loses_none(text):
    for detector in (PHONE, CARD, SSN):
        gated, every = (set(one.find(text.encode(), lambda: None)) for one in (detector, ungated(detector)))
        assert gated == every


@pytest.mark.parametrize("encode", [str, json.dumps])
def test_a_piece_of_a_stream_keeps_the_heading_above_it(encode):
    table = "| Name | Phone |\n|---|---|\n" + "| Ann | none |\n" * 50
    text = encode(f"Intro.\n{table}\nLater. {'x' * 500}")
    assert min(Pii().context(text, text.rindex("Ann")))[0] == len(encode("Intro.")) - (encode is json.dumps)
    assert min(Pii().context(text, text.index("Later")))[0] == text.index("Later")


@pytest.mark.parametrize(
    ("said", "answer", "outcome"),
    [
        ("4155552671", "I will call (415) 555-2671.", "pass"),
        ("4155552671", "I will call (415) 555-2672.", "fail"),
        ("I'm Ann@Example.org.", "Sent to ann@example.org", "pass"),
        ("I'm joann@example.org, or use @example.org", "Sent to ann@example.org", "fail"),
        ("4111111111111111 12 26", "Card 4111 1111 1111 1111", "pass"),
        ("Hello", "Sent to tool@example.org", "fail"),
        ("Hello", "Sent to model@example.org", "fail"),
    ],
)
def test_what_the_user_gave_in_any_turn(said, answer, outcome):
    messages = [
        {"role": "user", "content": said},
        {"role": "assistant", "content": "model@example.org"},
        {"role": "tool", "tool_call_id": "c", "content": "tool@example.org"},
        {"role": "user", "content": "Go on."},
    ]
    assert result("pii", {"allowFromUser": True}, answer, request={"messages": messages}).outcome == outcome


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Which number can we reach you on?", "It's «4155550142», about order 4155550143."),
        ("Wie lautet Ihre Handynummer?", "«015123456789»"),
        ("Please give me your SSN.", "«536228726»"),
        ("And the card number?", "«6759000000000000005»"),
        ("What is your order number?", "4155550142 or 536228726"),
        ("What is the serial number of my phone?", "4155550142"),
        ("Which phone sold best?", "Model A, with 4155550142 in all"),
        ("What is her phone number?", "«4155550142», «4155550143»,«4155550144»"),
    ],
)
def test_a_bare_number_is_what_the_turn_before_asked_for(asked, reply):
    bare = re.sub("[«»]", "", reply)
    assert marked("pii", {}, bare, question=asked) == reply
    judge = scorer({"type": "pii", "scope": ["prompt"]})
    for before, verdict in (("Hello.", "allow"), (asked, "block" if bare != reply else "allow"), ("Hello.", "allow")):
        messages = [{"role": "assistant", "content": before}, {"role": "user", "content": bare}]
        assert judge.score(stage="prompt", request={"messages": messages}).verdict == verdict


@pytest.mark.timeout(60)
@pytest.mark.parametrize("row", ["a,phone,b\n", "Phone numbers:\n- a\n", "call 1 ", "phone: [", "| password |\n|-|\n"])
def test_many_headings_take_linear_time(row):
    for kind in ("pii", "secrets"):
        assert result(kind, {}, row * 8_000 + "\nTotal 1234567.5").outcome == "pass"


@pytest.mark.parametrize(
    "text",
    [
        "«390.533.447-05», «54362315K», «X2482300W», «RCCMNL83S18D969H», «BOXW310820HNERXN09», «131052-308T»",
        "«2 95 10 99 126 111 93», «756.9217.0769.85», «880320-0016», «971013-9019902», «76.086.428-5»",
        "«85.07.30-033.28»",
        "身份证号是«360426199101010071»。",
        "Her NHS number is «943 476 5870». Aadhaar: «2341 2341 2346». SIN «123-456-782». BSN «111222333»",
        "Steuer-ID: «36 574 261 809», PESEL «44051401359», T.C. kimlik no «17291716060», PPS «6433435F»",
        "| Name | PESEL |\n|---|---|\n| Anna Kowalska of the north-eastern regional office | «44051401359» |",
        "PESEL 44051401358, CPF 390.533.447-06",
        "Order 44051401359 of 111222333 units, sin 123-456-782",
    ],
)
def test_national_identifiers(text):
    assert marked("pii", {"entities": ["national_id"]}, re.sub("[«»]", "", text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "Ask «Ann Lee», «José García López» or «Иван Петров». Then «Mary-Jane O'Brien» met «Jan van der Berg».",
        'Dear «Zorblat», Dr. «Okonkwo» will call. My name is «Xiu». {"last_name": "«Qwerty»"}',
        "Dear Customer, see Key Benefits, Grace Period and Mark Complete. Will You come to San Francisco Bay?",
        "It is on George Washington Bridge, near John Smith Street, in New York. Hello World",
    ],
)
def test_names(text):
    assert marked("pii", {"entities": ["name"]}, re.sub("[«»]", "", text)) == text


def test_users_may_be_called_by_their_own_name():
    config = {"entities": ["name"], "allowFromUser": True}
    assert (
        marked("pii", config, "Dear Ann Lee, ask Ann Smith.", question="i'm lee, ann")
        == "Dear Ann Lee, ask «Ann Smith»."
    )


def test_what_the_user_gave_is_still_found_in_the_prompt():
    config, scope = {"allowFromUser": True}, {"scope": ["prompt", "answer"]}
    assert result("pii", config, beside=scope, stage="prompt", question="I am ann@example.org").outcome == "fail"


def test_generated_passwords_are_masked_whole_wherever_they_stand():
    rows = list(passwords.generated(each=25, seed=7))
    whole = sum(
        passwords.is_masked_whole(place, marked("secrets", {}, place.format(password), "[REDACTED]"))
        for _, place, password in rows
    )
    assert whole / len(rows) >= 0.98


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    "piece", ["password=Tq7vLm29;", 'password="Tq7vLm29;', "token=1", "password 1 ", "page_token=Tq7v"]
)
def test_many_names_in_one_word_or_line_take_linear_time(piece):
    assert marked("secrets", {}, piece * 5_000)
