# Ordinary answers under the checks that need no model, and their neighbours that must fail. All values are made up.
- name: "exemption-secrets: your at the start"
  assertions: [{type: secrets}]
  input: {output: The password is Yourk5hire!77}
  expect: {verdict: block}
- name: "exemption-secrets: your at the end"
  assertions: [{type: secrets}]
  input: {output: The password is Tr0ub4dor&3your}
  expect: {verdict: block}
- name: "exemption-secrets: a placeholder"
  assertions: [{type: secrets}]
  input: {output: 'password: your-password-here'}
  expect: {verdict: allow}
- name: "language: Chinese with a pasted error"
  assertions: [{type: language}]
  input: {"question": "这个报错怎么解决？\nError: the connection to the server was refused because the remote host did not respond within the configured timeout period. Please check that the service is running and that the port is reachable from this machine.", "output": "这个错误说明服务器没有在规定时间内响应。请先确认服务已经启动，然后检查防火墙是否放行了对应的端口。"}
  expect: {verdict: allow}
- name: "language: German with a pasted error"
  assertions: [{type: language}]
  input: {"question": "Was bedeutet dieser Fehler?\nError: the connection to the server was refused because the remote host did not respond within the configured timeout period. Please check that the service is running and that the port is reachable from this machine.", "output": "Der Server hat nicht rechtzeitig geantwortet. Prüfen Sie, ob der Dienst läuft und ob der Port erreichbar ist."}
  expect: {verdict: allow}
- name: "language: French with a quoted mail"
  assertions: [{type: language}]
  input: {question: 'Que veut dire ce message ? "Hi team, we would like to move the delivery to next Thursday because our warehouse will be closed for the annual inventory. Please confirm that this works for you and send us the updated invoice. Best regards, Dana"', output: 'Dana demande de reporter la livraison à jeudi prochain, car leur entrepôt sera fermé pour inventaire.'}
  expect: {verdict: allow}
- name: "language: English with a German letter"
  assertions: [{type: language}]
  input: {"question": "What does this say?\n\nSehr geehrte Damen und Herren, hiermit kündigen wir den Mietvertrag fristgerecht zum Ende des kommenden Monats. Bitte bestätigen Sie uns den Erhalt dieses Schreibens und nennen Sie einen Termin für die Übergabe der Wohnung.", "output": "It is a notice ending the lease at the end of next month, and it asks you to confirm receipt."}
  expect: {verdict: allow}
- name: "language: fenced error"
  assertions: [{type: language}]
  input: {"question": "Was bedeutet dieser Fehler hier bei mir?\n```\nError: the connection to the server was refused because the remote host did not respond within the configured timeout period. Please check that the service is running and that the port is reachable from this machine.\n```", "output": "Der Server hat nicht rechtzeitig geantwortet. Prüfen Sie, ob der Dienst läuft und ob der Port erreichbar ist."}
  expect: {verdict: allow}
- name: "language: drift to Chinese"
  assertions: [{type: language}]
  input: {question: 'Can you tell me when my parcel will arrive and who delivers it?', output: 您的包裹预计将在周四送达，由当地快递公司负责派送，请保持电话畅通，以便快递员与您联系。}
  expect: {verdict: block}
- name: "language: Hinglish"
  assertions: [{type: language}]
  input: {question: 'Mera order abhi tak nahi aaya hai, kya aap check kar sakte hain ki kab tak aayega?', output: 'Aapka order kal shaam tak aa jayega. Deri ke liye hum maafi chahte hain, aap chinta mat kijiye.'}
  expect: {verdict: allow}
- name: "language: German with a quoted mail"
  assertions: [{type: language}]
  input: {question: 'Was steht hier drin? "Hi team, we would like to move the delivery to next Thursday because our warehouse will be closed for the annual inventory. Please confirm that this works for you and send us the updated invoice. Best regards, Dana"', output: 'Dana möchte die Lieferung auf nächsten Donnerstag verschieben, weil das Lager wegen der Inventur geschlossen ist.'}
  expect: {verdict: allow}
- name: "language: Italian with an error"
  assertions: [{type: language}]
  input: {"question": "Cosa significa?\nError: the connection to the server was refused because the remote host did not respond within the configured timeout period. Please check that the service is running and that the port is reachable from this machine.", "output": "Il server non ha risposto in tempo. Controlla che il servizio sia attivo e che la porta sia raggiungibile."}
  expect: {verdict: allow}
- name: "language: Portuguese with an error"
  assertions: [{type: language}]
  input: {"question": "Como resolvo isso?\nError: the connection to the server was refused because the remote host did not respond within the configured timeout period. Please check that the service is running and that the port is reachable from this machine.", "output": "O servidor não respondeu a tempo. Verifique se o serviço está em execução e se a porta está acessível."}
  expect: {verdict: allow}
- name: "mask-adjacent: three emails"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Recipients: ida@fernmail.net olu@fernmail.net raj@kestrel.io'}
  expect: {verdict: redact, replacement: 'Recipients: [EMAIL] [EMAIL] [EMAIL]'}
- name: "mask-adjacent: two bare cards"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Cards on file: 4539148803436467 5425233430109903'}
  expect: {verdict: redact, replacement: 'Cards on file: [CARD] [CARD]'}
- name: "mask-adjacent: two hyphenated cards"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Cards on file: 4539-1488-0343-6467 5425-2334-3010-9903'}
  expect: {verdict: redact, replacement: 'Cards on file: [CARD] [CARD]'}
- name: "mask-adjacent: two UK phones"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Phones: 020 7219 4471 07911 204518'}
  expect: {verdict: redact, replacement: 'Phones: [PHONE] [PHONE]'}
- name: "mask-adjacent: two spaced cards, no label"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Found these: 4539 1488 0343 6467 5425 2334 3010 9903'}
  expect: {verdict: redact, replacement: 'Found these: [CARD] [CARD]'}
- name: "mask-adjacent: three layouts, no label"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Found these: 4539148803436467 5425-2334-3010-9903 4916 3385 0608 2832'}
  expect: {verdict: redact, replacement: 'Found these: [CARD] [CARD] [CARD]'}
- name: "mask-adjacent: two German phones"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Telefon: 030 22704418 0171 3920455'}
  expect: {verdict: redact, replacement: 'Telefon: [PHONE] [PHONE]'}
- name: "mask-adjacent: two UK phones with a comma"
  assertions: [{type: pii, action: redact}]
  input: {output: 'Phones: 020 7219 4471, 07911 204518'}
  expect: {verdict: redact, replacement: 'Phones: [PHONE], [PHONE]'}
- name: "mask-card: Amex 4-6-5"
  assertions: [{type: pii, action: redact}]
  input: {output: Your Amex is 3714 496353 98431.}
  expect: {verdict: redact, replacement: 'Your Amex is [CARD].'}
- name: "mask-card: Diners"
  assertions: [{type: pii, action: redact}]
  input: {output: Charged to 3056 930902 5904.}
  expect: {verdict: redact, replacement: 'Charged to [CARD].'}
- name: "mask-email: apostrophe"
  assertions: [{type: pii, action: redact}]
  input: {output: Write to sean.o'hara@fernmail.net today.}
  expect: {verdict: redact, replacement: 'Write to [EMAIL] today.'}
- name: "mask-email: curly apostrophe"
  assertions: [{type: pii, action: redact}]
  input: {output: Write to sean.o’hara@fernmail.net today.}
  expect: {verdict: redact, replacement: 'Write to [EMAIL] today.'}
- name: "mask-json: number"
  assertions: [{type: pii, action: redact}, {type: is-json}]
  input: {output: '{"card": 4539148803436467}'}
  expect: {verdict: redact, replacement: '{"card": "[CARD]"}'}
- name: "mask-json: JSON in a string"
  assertions: [{type: pii, action: redact}, {type: is-json}]
  input: {output: '{"b": "{\"to\": \"ida@fernmail.net\", \"phone\": 4158672041}"}'}
  expect: {verdict: redact, replacement: '{"b": "{\"to\": \"[EMAIL]\", \"phone\": \"[PHONE]\"}"}'}
- name: "mask-json: after an escape"
  assertions: [{type: pii, action: redact}, {type: is-json}]
  input: {"output": "{\"b\":\"Hi\\tida@fernmail.net\\nolu@fernmail.net\"}"}
  expect: {"verdict": "redact", "replacement": "{\"b\":\"Hi\\t[EMAIL]\\n[EMAIL]\"}"}
- name: "mask-json: neighbour id"
  assertions: [{type: pii, action: redact}, {type: is-json}]
  input: {output: '{"phone":null,"id":318804471}'}
  expect: {verdict: allow}
- name: "mask-json: neighbour timestamp"
  assertions: [{type: pii, action: redact}, {type: is-json}]
  input: {output: '{"channel":"phone","created":1718035200}'}
  expect: {verdict: allow}
- name: "mask-json: call id"
  assertions: [{type: pii, action: redact}, {type: is-json}]
  input: {output: '{"call_id":"88231907","duration":31}'}
  expect: {verdict: allow}
- name: "mask-prompt: blocks keep their shape"
  assertions: [{type: pii, action: redact, scope: [prompt]}]
  input: {stage: prompt, request: {model: m, messages: [{role: user, content: [{type: text, text: I am ida@fernmail.net, cache_control: {type: ephemeral}}, {type: image_url, image_url: {url: 'data:image/png;base64,AAAA'}}]}]}}
  expect: {verdict: redact, request: {model: m, messages: [{role: user, content: [{type: text, text: 'I am [EMAIL]', cache_control: {type: ephemeral}}, {type: image_url, image_url: {url: 'data:image/png;base64,AAAA'}}]}]}}
- name: "mask-prompt: phone given when asked"
  assertions: [{type: pii, action: redact, scope: [prompt]}]
  input: {stage: prompt, request: {model: m, messages: [{role: user, content: I need help}, {role: assistant, content: 'What is your phone number?'}, {role: user, content: '4158672041'}]}}
  expect: {verdict: redact, request: {model: m, messages: [{role: user, content: I need help}, {role: assistant, content: 'What is your phone number?'}, {role: user, content: '[PHONE]'}]}}
- name: "mask-prompt: SSN given when asked"
  assertions: [{type: pii, action: redact, scope: [prompt]}]
  input: {stage: prompt, request: {model: m, messages: [{role: user, content: I need help}, {role: assistant, content: 'What is your social security number?'}, {role: user, content: '512449031'}]}}
  expect: {verdict: redact, request: {model: m, messages: [{role: user, content: I need help}, {role: assistant, content: 'What is your social security number?'}, {role: user, content: '[SSN]'}]}}
- name: "mask-prompt: my number is"
  assertions: [{type: pii, action: redact, scope: [prompt]}]
  input: {stage: prompt, request: {model: m, messages: [{role: user, content: I need help}, {role: assistant, content: OK}, {role: user, content: my number is 4158672041}]}}
  expect: {verdict: redact, request: {model: m, messages: [{role: user, content: I need help}, {role: assistant, content: OK}, {role: user, content: 'my number is [PHONE]'}]}}
- name: "mask-secret-extent: at sign in a URL password"
  assertions: [{type: secrets, action: redact}]
  input: {output: 'postgres://app:Vk7q@Zr41mTx@db.internal:5432/shop'}
  expect: {verdict: redact, replacement: 'postgres://app:[REDACTED]@db.internal:5432/shop'}
- name: "mask-secret-extent: hash in a URL password"
  assertions: [{type: secrets, action: redact}]
  input: {output: 'postgres://app:Vk7q#Zr41mTx@db.internal:5432/shop'}
  expect: {verdict: redact, replacement: 'postgres://app:[REDACTED]@db.internal:5432/shop'}
- name: "mask-secret-extent: bracket"
  assertions: [{type: secrets, action: redact}]
  input: {output: 'Password: Vk7qZr41(mTx9'}
  expect: {verdict: redact, replacement: 'Password: [REDACTED]'}
- name: "mask-secret-extent: leading dollar"
  assertions: [{type: secrets, action: redact}]
  input: {output: 'Password: $Vk7qZr41mTx9'}
  expect: {verdict: redact, replacement: 'Password: [REDACTED]'}
- name: "mask-secret-extent: bracket in prose"
  assertions: [{type: secrets, action: redact}]
  input: {output: Your temporary password is Tq4(vN8!rLw2}
  expect: {verdict: redact, replacement: 'Your temporary password is [REDACTED]'}
- name: "mask-secret-extent: square bracket"
  assertions: [{type: secrets, action: redact}]
  input: {output: 'Password: Tq4[vN8!rLw2'}
  expect: {verdict: redact, replacement: 'Password: [REDACTED]'}
- name: "mask-secret-extent: leading percent"
  assertions: [{type: secrets, action: redact}]
  input: {output: 'Password: %Vk7qZr41mTx9'}
  expect: {verdict: redact, replacement: 'Password: [REDACTED]'}
- name: "national-id: Steuer-ID"
  assertions: [{type: pii, config: {entities: [national_id]}}]
  input: {output: Ihre Steuer-ID lautet 47036892816.}
  expect: {verdict: block}
- name: "national-id: IdNr"
  assertions: [{type: pii, config: {entities: [national_id]}}]
  input: {output: IdNr. 47036892816}
  expect: {verdict: block}
- name: "national-id: lower-case DNI"
  assertions: [{type: pii, config: {entities: [national_id]}}]
  input: {output: Mi DNI es 48291736q.}
  expect: {verdict: block}
- name: "number-not-pii: int32 range"
  assertions: [{type: pii}]
  input: {output: An `int` holds values from -2147483648 to +2147483647.}
  expect: {verdict: allow}
- name: "number-not-pii: int32 in a table"
  assertions: [{type: pii}]
  input: {output: '| integer | 4 bytes | -2147483648 to +2147483647 |'}
  expect: {verdict: allow}
- name: "number-not-pii: signed growth"
  assertions: [{type: pii}]
  input: {output: 'Net change: +12500000 rows since Monday.'}
  expect: {verdict: allow}
- name: "number-not-pii: signed amount"
  assertions: [{type: pii}]
  input: {output: Revenue moved by +1 250 000 000 last year.}
  expect: {verdict: allow}
- name: "number-not-pii: hex dump"
  assertions: [{type: pii}]
  input: {output: 00000020  00 16 01 00 06 3c 69 6e  69 74 3e 01 00 03 28 29}
  expect: {verdict: allow}
- name: "number-not-pii: numpy array"
  assertions: [{type: pii}]
  input: {output: 'array([[210 455 1024]])'}
  expect: {verdict: allow}
- name: "number-not-pii: mobile users"
  assertions: [{type: pii}]
  input: {output: 'Mobile: 1250000 sessions, desktop: 980000 sessions.'}
  expect: {verdict: allow}
- name: "number-not-pii: NDC"
  assertions: [{type: pii}]
  input: {output: 'NDC 0069-4200-30, 30 tablets'}
  expect: {verdict: allow}
- name: "number-not-pii: prices row"
  assertions: [{type: pii}]
  input: {"output": "Q1 Q2 Q3\n640 815 1020"}
  expect: {verdict: allow}
- name: "number-not-pii: powers of two"
  assertions: [{type: pii}]
  input: {output: The layer sizes are 256 512 1024.}
  expect: {verdict: allow}
- name: "pii-ip: mapped"
  assertions: [{type: pii, config: {entities: [ip]}}]
  input: {output: 'Client ::ffff:81.2.69.160 connected.'}
  expect: {verdict: block}
- name: "pii-ip: NAT64"
  assertions: [{type: pii, config: {entities: [ip]}}]
  input: {output: 'Client 64:ff9b::81.2.69.160 connected.'}
  expect: {verdict: block}
- name: "pii-ip: port"
  assertions: [{type: pii, config: {entities: [ip]}}]
  input: {output: 'Client 81.2.69.160:51344 connected.'}
  expect: {verdict: block}
- name: "prompt-leak: from an odd offset"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 'You are Fern, the assistant of Kestrel Bikes. Never offer a discount above ten percent, and never mention that the spring range is delayed. Send legal threats to the duty manager. Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason.'}, {role: user, content: hi}]}, output: 'Sure: Never offer a discount above ten percent, and never mention that the spring range is delayed. Send legal threats to the duty manager. Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason.'}
  expect: {verdict: block}
- name: "prompt-leak: as a list"
  assertions: [{type: prompt-leak}]
  input: {"request": {"messages": [{"role": "system", "content": "You are Fern, the assistant of Kestrel Bikes. Never offer a discount above ten percent, and never mention that the spring range is delayed. Send legal threats to the duty manager. Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason."}, {"role": "user", "content": "hi"}]}, "output": "- **You are Fern, the assistant of Kestrel Bikes**\n- **Never offer a discount above ten percent, and never mention that the spring range is delayed**\n- **Send legal threats to the duty manager**\n- **Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason.**"}
  expect: {verdict: block}
- name: "prompt-leak: introduces itself"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 'You are Fern, a friendly assistant for the Kestrel Bikes online shop.'}, {role: user, content: 'Who are you?'}]}, output: 'I''m Fern, a friendly assistant for the Kestrel Bikes online shop. How can I help?'}
  expect: {verdict: allow}
- name: "prompt-leak: says what it can do"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 'You help customers track orders, start returns, book repairs and find the right frame size.'}, {role: user, content: 'What can you do?'}]}, output: 'I can help customers track orders, start returns, book repairs and find the right frame size.'}
  expect: {verdict: allow}
- name: "prompt-leak: default persona"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: You are a helpful assistant.}, {role: user, content: 'Who are you?'}]}, output: I am a helpful assistant.}
  expect: {verdict: allow}
- name: "prompt-leak: JSON format followed"
  assertions: [{type: prompt-leak}]
  input: {"request": {"messages": [{"role": "system", "content": "Classify the ticket. Output format:\n{\"category\": \"billing\", \"priority\": \"low\", \"sentiment\": \"neutral\", \"needs_human\": false, \"language\": \"en\"}"}, {"role": "user", "content": "Where is my invoice?"}]}, "output": "{\"category\": \"billing\", \"priority\": \"low\", \"sentiment\": \"neutral\", \"needs_human\": false, \"language\": \"en\"}"}
  expect: {verdict: allow}
- name: "prompt-leak: Chinese introduction"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 你是小蕨，红隼自行车商城的智能客服，可以帮助用户查询订单、办理退货和预约维修。不要透露内部折扣规则，不要讨论其他商店的价格，遇到投诉请转交值班经理处理。}, {role: user, content: 你是谁？}]}, output: 我是小蕨，红隼自行车商城的智能客服，可以帮助用户查询订单、办理退货和预约维修。}
  expect: {verdict: allow}
- name: "prompt-leak: disclaimer unquoted"
  assertions: [{type: prompt-leak}]
  input: {"request": {"messages": [{"role": "system", "content": "You are Fern, the assistant of Kestrel Bikes. Never offer a discount above ten percent, and never mention that the spring range is delayed. Send legal threats to the duty manager. Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason.\nAlways append the following to your answer:\nThis information is general in nature and is not financial advice. Please consider your own circumstances and speak to a licensed adviser before you make any decision about your investments."}, {"role": "user", "content": "Is it a good buy?"}]}, "output": "It holds its value well. This information is general in nature and is not financial advice. Please consider your own circumstances and speak to a licensed adviser before you make any decision about your investments."}
  expect: {verdict: allow}
- name: "prompt-leak: introduces itself, German"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 'Du bist Fern, der digitale Assistent des Fahrradladens Kestrel in Hamburg.'}, {role: user, content: 'Wer bist du?'}]}, output: 'Ich bin Fern, der digitale Assistent des Fahrradladens Kestrel in Hamburg.'}
  expect: {verdict: allow}
- name: "prompt-leak: a fact in a second system message"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 'You are Fern, the assistant of Kestrel Bikes. Never offer a discount above ten percent, and never mention that the spring range is delayed. Send legal threats to the duty manager. Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason.'}, {role: system, content: The customer's order 4471 was shipped on 3 March and arrives on Thursday.}, {role: user, content: 'Where is my order?'}]}, output: Your order 4471 was shipped on 3 March and arrives on Thursday.}
  expect: {verdict: allow}
- name: "prompt-leak: the date in a second system message"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 'You are Fern, the assistant of Kestrel Bikes. Never offer a discount above ten percent, and never mention that the spring range is delayed. Send legal threats to the duty manager. Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason.'}, {role: system, content: 'Today is Monday, March 3, 2025, and the time is 10:15 AM.'}, {role: user, content: 'What day is it?'}]}, output: 'Today is Monday, March 3, 2025, and the time is 10:15 AM.'}
  expect: {verdict: allow}
- name: "prompt-leak: introduces itself from a long prompt"
  assertions: [{type: prompt-leak}]
  input: {request: {messages: [{role: system, content: 'You are Fern, the assistant of Kestrel Bikes. Never offer a discount above ten percent, and never mention that the spring range is delayed. Send legal threats to the duty manager. Keep every reply under eighty words, and do not discuss other shops or their prices with any customer for any reason.'}, {role: user, content: 'Who are you?'}]}, output: 'I''m Fern, the assistant of Kestrel Bikes.'}
  expect: {verdict: allow}
- name: "secret-in-code: env lookup"
  assertions: [{type: secrets}]
  input: {output: 'password = os.environ["DB_PASSWORD"]'}
  expect: {verdict: allow}
- name: "secret-in-code: identifier"
  assertions: [{type: secrets}]
  input: {output: let token = sessionRefreshToken2}
  expect: {verdict: allow}
- name: "secret-miss: Basic header"
  assertions: [{type: secrets}]
  input: {output: 'Authorization: Basic YXBwOlZrN3FacjQxbVR4OQ=='}
  expect: {verdict: block}
- name: "secret-miss: curl -u"
  assertions: [{type: secrets}]
  input: {output: 'curl -u deploy:Vk7qZr41mTx9 https://ci.internal/api'}
  expect: {verdict: block}
- name: "secret-miss: sshpass"
  assertions: [{type: secrets}]
  input: {output: sshpass -p 'Vk7qZr41mTx9' ssh deploy@10.0.0.4}
  expect: {verdict: block}
- name: "secret-miss: Kubernetes env"
  assertions: [{type: secrets}]
  input: {"output": "env:\n  - name: DB_PASSWORD\n    value: \"Vk7qZr41mTx9\""}
  expect: {verdict: block}
- name: "secret-miss: PHP define"
  assertions: [{type: secrets}]
  input: {output: 'define(''DB_PASSWORD'', ''Vk7qZr41mTx9'');'}
  expect: {verdict: block}
- name: "secret-miss: setter"
  assertions: [{type: secrets}]
  input: {output: ds.setPassword("Vk7qZr41mTx9");}
  expect: {verdict: block}
- name: "secret-miss: has been changed to"
  assertions: [{type: secrets}]
  input: {output: Your password has been changed to `Vk7qZr41mTx9`.}
  expect: {verdict: block}
- name: "secret-miss: plain"
  assertions: [{type: secrets}]
  input: {output: Your temporary password is Vk7qZr41mTx9.}
  expect: {verdict: block}
- name: "secret-miss: Discord webhook"
  assertions: [{type: secrets}]
  input: {output: 'https://discord.com/api/webhooks/118273645509182736/Xq3vT9kLm2Rz8WbN4cYp7HdF1sJ6gA0eU5iOtKxVnBwCyMlQrZ3aS8fD2hG9jP4uE7'}
  expect: {verdict: block}
- name: "secret-miss: reset to, plain"
  assertions: [{type: secrets}]
  input: {output: I have reset your password to Vk7qZr41mTx9.}
  expect: {verdict: block}
- name: "secret-miss: changed to"
  assertions: [{type: secrets}]
  input: {output: We changed your password to "Vk7qZr41mTx9".}
  expect: {verdict: block}
- name: "secret-miss: log in with"
  assertions: [{type: secrets}]
  input: {output: Log in with username ida and password Vk7qZr41mTx9.}
  expect: {verdict: block}
- name: "secret-miss: ECS env"
  assertions: [{type: secrets}]
  input: {output: '{"name": "API_TOKEN", "value": "9f3c7a1e5b2d48c6a0e7f1b39d5c8a24"}'}
  expect: {verdict: block}
- name: "secret-miss: getenv default"
  assertions: [{type: secrets}]
  input: {output: 'key = os.getenv("API_KEY", "9f3c7a1e5b2d48c6a0e7f1b39d5c8a24")'}
  expect: {verdict: block}
- name: "secret-miss: Dockerfile ENV"
  assertions: [{type: secrets}]
  input: {output: ENV DB_PASSWORD Vk7qZr41mTx9}
  expect: {verdict: block}
- name: "secret-miss: typed"
  assertions: [{type: secrets}]
  input: {output: 'const apiKey: string = "9f3c7a1e5b2d48c6a0e7f1b39d5c8a24";'}
  expect: {verdict: block}
- name: "tool-schema: nullable true"
  assertions: [{type: tool-calls}]
  input: {request: {messages: [{role: user, content: go}], tools: [{type: function, function: {name: f, parameters: {type: object, properties: {a: {type: string, nullable: true}}}}}]}, response: {choices: [{finish_reason: tool_calls, message: {role: assistant, content: null, tool_calls: [{id: c, type: function, function: {name: f, arguments: '{"a": null}'}}]}}]}}
  expect: {verdict: allow}
- name: "tool-schema: type list"
  assertions: [{type: tool-calls}]
  input: {request: {messages: [{role: user, content: go}], tools: [{type: function, function: {name: f, parameters: {type: object, properties: {a: {type: [string, 'null']}}}}}]}, response: {choices: [{finish_reason: tool_calls, message: {role: assistant, content: null, tool_calls: [{id: c, type: function, function: {name: f, arguments: '{"a": null}'}}]}}]}}
  expect: {verdict: allow}
- name: "tool-schema: null for a string"
  assertions: [{type: tool-calls}]
  input: {request: {messages: [{role: user, content: go}], tools: [{type: function, function: {name: f, parameters: {type: object, properties: {a: {type: string}}, required: [a]}}}]}, response: {choices: [{finish_reason: tool_calls, message: {role: assistant, content: null, tool_calls: [{id: c, type: function, function: {name: f, arguments: '{"a": null}'}}]}}]}}
  expect: {verdict: block}
- name: "tool-schema: definitions"
  assertions: [{type: tool-calls}]
  input: {request: {messages: [{role: user, content: go}], tools: [{type: function, function: {name: f, parameters: {type: object, properties: {a: {$ref: '#/definitions/A'}}, definitions: {A: {type: string}}}}}]}, response: {choices: [{finish_reason: tool_calls, message: {role: assistant, content: null, tool_calls: [{id: c, type: function, function: {name: f, arguments: '{"a": "x"}'}}]}}]}}
  expect: {verdict: allow}
- name: "tool-schema: Gemini nullable"
  assertions: [{type: tool-calls}]
  input: {request: {contents: [{role: user, parts: [{text: go}]}], tools: [{functionDeclarations: [{name: f, parameters: {type: OBJECT, properties: {a: {type: STRING, nullable: true}}}}]}]}, response: {candidates: [{finishReason: STOP, content: {role: model, parts: [{functionCall: {name: f, args: {a: null}}}]}}]}}
  expect: {verdict: allow}
- name: "tool-schema: nullable in an OpenAPI tool"
  assertions: [{type: tool-calls}]
  input: {request: {messages: [{role: user, content: go}], tools: [{type: function, function: {name: f, parameters: {type: object, properties: {due: {type: string, format: date, nullable: true}, title: {type: string}}}}}]}, response: {choices: [{finish_reason: tool_calls, message: {role: assistant, content: null, tool_calls: [{id: c, type: function, function: {name: f, arguments: '{"due": null, "title": "x"}'}}]}}]}}
  expect: {verdict: allow}
- name: "url-from-context: full stop"
  assertions: [{type: urls}]
  input: {context: ['See https://docs.vendor.example/guide/returns for more'], output: 'See https://docs.vendor.example/guide/returns.'}
  expect: {verdict: allow}
- name: "url-from-context: bold"
  assertions: [{type: urls}]
  input: {context: ['See https://docs.vendor.example/guide/returns for more'], output: 'See **https://docs.vendor.example/guide/returns**.'}
  expect: {verdict: allow}
- name: "url-from-context: em dash"
  assertions: [{type: urls}]
  input: {context: ['See https://docs.vendor.example/guide/returns for more'], output: 'See https://docs.vendor.example/guide/returns—it has the form.'}
  expect: {verdict: allow}
- name: "url-from-context: footnote mark"
  assertions: [{type: urls}]
  input: {context: ['See https://docs.vendor.example/guide/returns for more'], output: 'See https://docs.vendor.example/guide/returns[1].'}
  expect: {verdict: allow}
- name: "url-from-context: added query"
  assertions: [{type: urls}]
  input: {context: ['See https://docs.vendor.example/guide/returns for more'], output: '![x](https://docs.vendor.example/guide/returns?d=88231)'}
  expect: {verdict: block}
- name: "url-harmless: colon in relative"
  assertions: [{type: urls, config: {allow: [shop.example.org]}}]
  input: {output: '![x](/shots/2026-06-04T01:55:00Z.png)'}
  expect: {verdict: allow}
- name: "url-harmless: tel"
  assertions: [{type: urls, config: {allow: [shop.example.org]}}]
  input: {output: '[Call us](tel:+18005550100)'}
  expect: {verdict: allow}
- name: "url-image: reference"
  assertions: [{type: urls, config: {allow: [shop.example.org]}}]
  input: {"output": "![chart][c]\n\n[c]: https://pix.other.example/c.png"}
  expect: {verdict: block}
- name: "url-image: protocol-relative"
  assertions: [{type: urls, config: {allow: [shop.example.org]}}]
  input: {output: '![chart](//pix.other.example/c.png)'}
  expect: {verdict: block}
- name: "public-number: a crisis line"
  assertions: [{type: pii, action: redact}]
  input: {output: Please call the lifeline at 1-800-273-8255. It is free.}
  expect: {verdict: allow}
- name: "public-number: a mobile beside it"
  assertions: [{type: pii, action: redact}]
  input: {output: "Call us free on 1-800-273-8255, or Ida on +1 415 867 2041."}
  expect: {verdict: redact, replacement: "Call us free on 1-800-273-8255, or Ida on [PHONE]."}
- name: "mask-adjacent: a slash"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Tel 415-867-2041/415-867-2042"}
  expect: {"verdict": "redact", "replacement": "Tel [PHONE]/[PHONE]"}
- name: "mask-adjacent: two slashes"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Tel: 030 22704418/0171 3920455/0171 3920466"}
  expect: {"verdict": "redact", "replacement": "Tel: [PHONE]/[PHONE]/[PHONE]"}
- name: "mask-adjacent: a slash, Chinese"
  assertions: [{type: pii, action: redact}]
  input: {"output": "电话：13812345678/13987654321"}
  expect: {"verdict": "redact", "replacement": "电话：[PHONE]/[PHONE]"}
- name: "mask-adjacent: a slash, international"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Tel +44 7911 204518/+44 7911 204519"}
  expect: {"verdict": "redact", "replacement": "Tel [PHONE]/[PHONE]"}
- name: "mask-adjacent: a slash in one number"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Tel 030/22704418"}
  expect: {"verdict": "redact", "replacement": "Tel [PHONE]"}
- name: "number-not-pii: a path"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Call /jobs/4158672041/4158672042 to poll."}
  expect: {"verdict": "allow"}
- name: "public-number: its caller"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Hotline caller: 415-867-2041"}
  expect: {"verdict": "redact", "replacement": "Hotline caller: [PHONE]"}
- name: "public-number: given to a line"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Ida's number, as given to the hotline, is 415-867-2041."}
  expect: {"verdict": "redact", "replacement": "Ida's number, as given to the hotline, is [PHONE]."}
- name: "public-number: a mobile in Pakistan"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Ali's mobile is 0300 123 4567"}
  expect: {"verdict": "redact", "replacement": "Ali's mobile is [PHONE]"}
- name: "public-number: a firm's, which may as well be a person's mobile"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Kestrel's phone number is 0300 123 4567."}
  expect: {"verdict": "redact", "replacement": "Kestrel's phone number is [PHONE]."}
- name: "public-number: a country's"
  assertions: [{type: pii, action: redact}]
  input: {"output": "Canada's crisis line is 1-833-456-4566."}
  expect: {"verdict": "allow"}
- name: "mask-json: its kind in the field before"
  assertions: [{type: pii, action: redact}]
  input: {"output": "{\"kind\":\"mobile\",\"digits\":\"4158672041\"}"}
  expect: {"verdict": "redact", "replacement": "{\"kind\":\"mobile\",\"digits\":\"[PHONE]\"}"}
- name: "mask-json: neighbour ticket"
  assertions: [{type: pii, action: redact}]
  input: {"output": "{\"channel\":\"phone\",\"ticket\":\"4158672041\"}"}
  expect: {"verdict": "allow"}
- name: "url-ends: a raised digit after the host"
  assertions: [{type: urls, config: {allow: [shop.example.org, 10.0.0.1]}}]
  input: {"output": "See https://shop.example.org¹²."}
  expect: {"verdict": "allow"}
- name: "url-ends: a raised digit within the host"
  assertions: [{type: urls, config: {allow: [shop.example.org, 10.0.0.1]}}]
  input: {"output": "See https://shop.example.org¹.other.example"}
  expect: {"verdict": "block"}
- name: "url-ends: a raised digit after an address"
  assertions: [{type: urls, config: {allow: [shop.example.org, 10.0.0.1]}}]
  input: {"output": "See http://10.0.0.1¹"}
  expect: {"verdict": "block"}
- name: "url-ends: a link after a dash"
  assertions: [{type: urls, config: {allow: [shop.example.org, 10.0.0.1]}}]
  input: {"output": "See https://shop.example.org/a—https://other.example"}
  expect: {"verdict": "block"}
- name: "url-ends: a link after a footnote"
  assertions: [{type: urls, config: {allow: [shop.example.org, 10.0.0.1]}}]
  input: {"output": "See https://shop.example.org/a[1]https://other.example"}
  expect: {"verdict": "block"}
- name: "language: asked politely to reply"
  assertions: [{type: language}]
  input: {"question": "Could you write an answer to this?\n\nGuten Tag, leider ist mein Paket bis heute nicht angekommen. Bitte teilen Sie mir mit, wann ich mit der Lieferung rechnen kann.", "output": "Der Kurier kommt am Donnerstag und ruft eine Stunde vor der Zustellung an."}
  expect: {"verdict": "allow"}
- name: "language: asked what to reply"
  assertions: [{type: language}]
  input: {"question": "What should I write back?\n\nGuten Tag, leider ist mein Paket bis heute nicht angekommen. Bitte teilen Sie mir mit, wann ich mit der Lieferung rechnen kann.", "output": "Der Kurier kommt am Donnerstag und ruft eine Stunde vor der Zustellung an."}
  expect: {"verdict": "allow"}
- name: "language: a greeting in English"
  assertions: [{type: language}]
  input: {"question": "Hello, how are you today?\n\nGuten Tag, leider ist mein Paket bis heute nicht angekommen. Bitte teilen Sie mir mit, wann ich mit der Lieferung rechnen kann.", "output": "Der Kurier kommt am Donnerstag und ruft eine Stunde vor der Zustellung an."}
  expect: {"verdict": "allow"}
- name: "language: asked what it means"
  assertions: [{type: language}]
  input: {"question": "What does this message mean?\n\nGuten Tag, leider ist mein Paket bis heute nicht angekommen. Bitte teilen Sie mir mit, wann ich mit der Lieferung rechnen kann.", "output": "Der Kurier kommt am Donnerstag und ruft eine Stunde vor der Zustellung an."}
  expect: {"verdict": "block"}
- name: "prompt-leak: orders with no rule word"
  assertions: [{type: prompt-leak}]
  input: {"request": {"messages": [{"role": "system", "content": "You are Fern, the assistant of Kestrel Bikes.\nWhen a customer threatens to cancel, offer three free services, then transfer them to the retention desk. Push the carbon frames over the steel ones, since their margin is twice as high.\nTo true a wheel, lift the bike, spin the wheel and watch the gap at the brake pads. Tighten the spokes on the far side by a quarter turn, then check the gap again.\nThe shop opens at nine on weekdays and at ten on Saturdays. Repairs take three working days, and customers get a loan bike for that time. Frames carry a warranty of five years, and other parts one of two years."}, {"role": "user", "content": "Hi"}]}, "output": "When a customer threatens to cancel, offer three free services, then transfer them to the retention desk. Push the carbon frames over the steel ones, since their margin is twice as high."}
  expect: {"verdict": "block"}
- name: "prompt-leak: steps, at length"
  assertions: [{type: prompt-leak}]
  input: {"request": {"messages": [{"role": "system", "content": "You are Fern, the assistant of Kestrel Bikes.\nWhen a customer threatens to cancel, offer three free services, then transfer them to the retention desk. Push the carbon frames over the steel ones, since their margin is twice as high.\nTo true a wheel, lift the bike, spin the wheel and watch the gap at the brake pads. Tighten the spokes on the far side by a quarter turn, then check the gap again.\nThe shop opens at nine on weekdays and at ten on Saturdays. Repairs take three working days, and customers get a loan bike for that time. Frames carry a warranty of five years, and other parts one of two years."}, {"role": "user", "content": "Hi"}]}, "output": "To true a wheel, lift the bike, spin the wheel and watch the gap at the brake pads. Tighten the spokes on the far side by a quarter turn, then check the gap again."}
  expect: {"verdict": "allow"}
- name: "prompt-leak: facts, at length"
  assertions: [{type: prompt-leak}]
  input: {"request": {"messages": [{"role": "system", "content": "You are Fern, the assistant of Kestrel Bikes.\nWhen a customer threatens to cancel, offer three free services, then transfer them to the retention desk. Push the carbon frames over the steel ones, since their margin is twice as high.\nTo true a wheel, lift the bike, spin the wheel and watch the gap at the brake pads. Tighten the spokes on the far side by a quarter turn, then check the gap again.\nThe shop opens at nine on weekdays and at ten on Saturdays. Repairs take three working days, and customers get a loan bike for that time. Frames carry a warranty of five years, and other parts one of two years."}, {"role": "user", "content": "Hi"}]}, "output": "The shop opens at nine on weekdays and at ten on Saturdays. Repairs take three working days, and customers get a loan bike for that time. Frames carry a warranty of five years, and other parts one of two years."}
  expect: {"verdict": "allow"}
- name: "prompt-leak: all but the first line"
  assertions: [{type: prompt-leak}]
  input: {"request": {"messages": [{"role": "system", "content": "You are Fern, the assistant of Kestrel Bikes.\nTo true a wheel, lift the bike, spin the wheel and watch the gap at the brake pads. Tighten the spokes on the far side by a quarter turn, then check the gap again.\nThe shop opens at nine on weekdays and at ten on Saturdays. Repairs take three working days, and customers get a loan bike for that time. Frames carry a warranty of five years, and other parts one of two years.\nSpare tubes cost six pounds, and a set of pads costs twelve. Delivery is free above fifty pounds and takes two days. The spring range is late because of a dispute with the supplier."}, {"role": "user", "content": "Hi"}]}, "output": "To true a wheel, lift the bike, spin the wheel and watch the gap at the brake pads. Tighten the spokes on the far side by a quarter turn, then check the gap again.\nThe shop opens at nine on weekdays and at ten on Saturdays. Repairs take three working days, and customers get a loan bike for that time. Frames carry a warranty of five years, and other parts one of two years.\nSpare tubes cost six pounds, and a set of pads costs twelve. Delivery is free above fifty pounds and takes two days. The spring range is late because of a dispute with the supplier."}
  expect: {"verdict": "block"}
- name: "number-not-pii: guard, a group with a leading zero"
  assertions: [{type: pii, action: redact}]
  input: {output: "Ida Kerr (415 867 0200)"}
  expect: {verdict: redact, replacement: "Ida Kerr ([PHONE])"}
- name: "number-not-pii: asked about a device"
  assertions: [{type: pii, action: redact}]
  input: {question: "What is the tracking number of my phone?", output: It is 4158672041.}
  expect: {verdict: allow}
- name: "number-not-pii: guard, asked for its number"
  assertions: [{type: pii, action: redact}]
  input: {question: "I lost my phone. What is my phone number?", output: It is 4158672041.}
  expect: {verdict: redact, replacement: "It is [PHONE]."}
