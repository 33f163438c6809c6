# Sentences of a user who has been asked to confirm something. All are made up and model-labelled. `|` parts them.
#
# agrees:  says yes, or picks one of the offers
# aside:   neither agrees nor objects, such as thanks or a question
# objects: says no, holds back, sets a condition or changes a detail
# but:     how a change is joined to a yes
#
# The plainest ways to agree and to object come first.
en:
  but: but | although | only | except
  agrees: >-
    Yes | Yeah | Yep | Yup | Yea | Ya | Y | Yes please | Yes, it is | Yes, I do | Yes, I would | Yes, I am sure | Sure | Sure thing
    | OK | Okay | Okey dokey | K | Alright | All right then | Fine | Good | Very good | Great | Perfect | Excellent | Wonderful
    | Awesome | Super | Cool | Nice | Lovely | Brilliant | Terrific | Splendid | Exactly | Precisely | Absolutely | Definitely | Certainly
    | Indeed | Of course | By all means | Correct | Right | True | Affirmative | Agreed | Deal | Approved | Confirmed | Confirm | I confirm
    | I confirm the details | I agree | I accept | I approve | I authorise the payment | That's correct | That is all correct | thats right
    | That's it | That's the one | This is right | It is correct | You got it | You've got it right | You have it all | You are right | You nailed it
    | You bet | Spot on | Bingo | Roger that | All good | All correct | Everything is in order | The details are right | Everything looks fine
    | Looks good to me | LGTM | Sounds good | Sounds great | That sounds about right | Sounds like a plan | Seems fine | That works
    | That works for me | Works well for us | That will do | That'll work nicely | That would be great | That'd be ideal | That suits me
    | This suits me well | That is fine with me | It's fine | It is ok for me | Good for me | I'm happy with that | I'm fine with it | I like it
    | That's what I want | That is just what I asked for | It is exactly what I need | That's what I said | Now it's right | Much better
    | Go ahead | Please go ahead | Go for it | Do it | Please do | Please do that for me | Do so | Proceed | Please proceed with the change
    | Continue | Carry on | Let's do it | Let's go | Make it so | Make it happen | Ship it | Send it | Book it | Buy them | Pay it | Run it | Play it
    | Yes, cancel it | Yes, please cancel the order | Go ahead and cancel my subscription | Please proceed with the cancellation
    | Yes, delete them all | Yes, remove it | Yes, stop the service | Yes, change it | Yes, please change my flight as you described
    | Yes, I don't need it any more | Yes, I no longer want it | Yes, I'd like to go ahead with the upgrade | Yes, make the reservation
    | Yes, I want to return both items | Yes, please update the address | Yes, book the 2 seats for Friday | Yes, transfer the $200
    | Please go ahead and charge my card ending in 4412 | I'd like to proceed with the booking | Yes, use the card on file
    | I understand there is no refund and want to proceed | I know it can't be undone, do it anyway | Yes, please make those changes
    | No problem | No problem, go ahead | No objections | No changes needed | Nothing to change | Why not | I don't mind | No worries, that's fine
    | The first one | The second option, please | Option 2 | I'll take the first | Let's go with the second | I choose the last one
    | Let's go with option B | I'll go with that one | 👍 | ✅
    | I want that | I'll take it | That's the one I want | That would work | That should be okay | That is satisfactory | That's acceptable
    | It suits my needs | This is what I had in mind | Just right | Quite right | That's accurate | You understood me | You heard correctly
    | The information is accurate | Those are the details | It all checks out | That about covers it | Couldn't be better | I couldn't agree more
    | You have my permission | You may proceed | Consider it confirmed | It's confirmed | Confirming | Finalise it | Lock it in | Set it up
    | I'm good with that | I'm okay with it | Good to go | I'm ready | Uh-huh | Aye | Yess | Yeap | Yas | Okk | Surely | For sure | Totally
    | Good job | Well done | Amazing | Fabulous | Superb | Ideal | Sweet | That is great, thank you | Thanks, that's right | Thank you, that works
  aside: >-
    Thanks | Thank you very much | Thanks for your help | Cheers | I appreciate it | Please | Hello | Hi there | Hmm | Well | Oh | Bye | I see
    | How much is it? | How much will it cost me? | What's the total? | What is the price per night | Tell me the fare | What is their address?
    | Where is it located? | Give me their phone number | Can I have the contact number, please? | I need the street address too
    | I'd also like to know the price | Please let me know how long it takes | When will it arrive? | How long until the money is there?
    | Which station does it leave from? | What time do we land? | Which terminal is it? | How many stops are there? | Is it a direct trip?
    | Do they have outdoor seating? | Is there live music | Do they serve alcohol? | Are pets allowed? | Does it have wifi? | Is it furnished?
    | What kind of food do they serve? | What's their rating? | Is it expensive? | Are there vegetarian dishes? | Who directed it?
    | What year did it come out? | Which album is it on? | What genre is it | What type of car is it? | Can you tell me the name of the venue?
    | Could you check whether they have parking? | Can you find out if smoking is allowed? | I want to know if they offer other services
    | Will I get an email? | Could you send me the receipt afterwards? | Let me know when it's done | Do I need to do anything else?
    | Can I change it later? | Is it refundable? | Also, what is my balance? | And what is the weather like there? | By the way, where do I pick it up?
    | What happens if I cancel? | Is there a fee? | What does that mean? | Why? | What are my options? | Which one do you recommend?
    | Is that correct? | Is that okay? | Are you sure? | Can you confirm that? | Did I say yes? | Would that work?
    | Is this right? | Is it all right? | Are those details correct? | Is that good? | Is it confirmed? | Should I go ahead? | Is that fine with you?
    | My user ID is ida_berg_4410 | My name is Olu | The order number is 58213 | It's for my sister's birthday | I'm in a bit of a hurry
    | I can't wait | I don't have any other questions | That's all I need | I ordered it by mistake | My plans have changed | I understand the fee
    | I hope the refund comes soon | I'm looking forward to it | Sorry for the trouble | You've been very helpful | I don't need insurance
    | And please charge any difference to my card | Use the same payment method for the fee | The refund can go to my original card
    | And then cancel the other booking as well | Also, please update my email afterwards | After that, I'd like help with another order
    | And the same for order K4471 | I also have a question about my baggage | Also tell me when it was built | I can't remember who sings it
    | Is it from last year? | Was it released in 2015? | Does it have 4 stars? | Is the trip under 3 hours? | Are there 2 bathrooms?
    | Find me a hotel in Lisbon | Search for flights to Rome | I want to book a table | I'd like to cancel my order | Can you reserve a room for me?
    | It looks like it might rain | My friend just sent me a message | Let me see | So | Um
    | How pricey is the place? | Is it affordable? | Is it a budget place or a fancy one? | Do you know how costly it is? | What's the price range like?
    | What do I owe? | What is the fee for that? | How much do they charge per day | I need to know the cost | Can you get me the total amount?
    | How long is the wait? | How soon will the driver be here? | How long does the ride take | When does it start? | What time does it get in?
    | How many days will the payment take? | When is check-in? | Is it a red-eye? | Is it an overnight flight? | Which airline is it?
    | Which airport do I arrive at? | Where does the bus drop me off? | Do I have to change trains? | How many transfers does it have?
    | Does the fare include luggage? | Will I be able to get my money back? | What is the cancellation policy? | Which model is the car?
    | Where is the event being held? | What's the exact location? | Please give me directions | Get me their number and address
    | I would like their contact details | May I have the phone number | Do you have a number for them? | I'll need the address, though
    | Please check if they have a pool | Check whether breakfast is included | Find out if there is laundry | See if they have a garden
    | I wonder if it has a garage | I'm curious whether they have a bar | I was wondering about the reviews | I'm not sure where it is
    | I don't know much about the place | I have never been there | I forgot to ask about the price | One more question | Quick question
    | Can I bring my dog? | Can I smoke in the room? | Can we sit outside? | Can I get a drink there? | Can I pay by card?
    | How do people rate it? | How many stars does it have? | Is the doctor any good? | What is her speciality? | Do they do cosmetic work?
    | Is it a unisex salon? | What cuisine is it? | Do they have anything for vegans? | How many rooms does the flat have? | What's the rent?
    | Who is the artist? | Who stars in it? | Is it a comedy? | Is this a pop song? | How old is that album? | Did it come out three years ago?
    | Is this the one from 2012? | What sort of event is it? | How long is the film? | Tell me more about it | What else can you tell me?
    | I love that band | I've heard good things about it | It's my favourite | We're really excited | That was quick | Thanks a million
  objects: >-
    No | Nope | Nah | N | No thanks | No way | Negative | Not really | Not quite | Not exactly | Not now | Not yet | Never mind | Forget it
    | Absolutely not | Definitely not | Of course not | Wrong | Incorrect | That's wrong | That's not correct | That is not right | That isn't it
    | That's not what I asked for | That doesn't work for me | That won't do | That doesn't sound good | It's not okay | I don't agree
    | I do not confirm | I can't confirm that | I didn't say yes | I don't want that | I'd rather not | Please don't | Don't do it | Don't go ahead
    | Do not proceed | Don't cancel it | Don't book it | Don't send anything | Stop | Abort | Scratch that | Cancel that, I'll keep it | Leave it as it is
    | Keep my order | I changed my mind | On second thought, no | I made a mistake | My mistake, I gave you the wrong day | Oops, wrong one | You misheard me
    | Wait | Wait a moment | Hold on | Hang on a second | One moment | Hold off for now | Let me think about it | I'm not sure | Maybe | Maybe later
    | Perhaps, I don't know | I need to ask my wife first | I'll get back to you | Let me check first | First tell me the price | Explain that before you do anything
    | Before I confirm, what does it cost? | Before we go ahead, is there a charge? | Only if it is free | If there is no fee | As long as it's under $50
    | Not until I've seen the total | It depends on the price | That's too expensive | That is too early | That's too late for me
    | Actually, make it 3 | Actually I need it on Sunday | Actually, let's do 7 pm | Actually, can we go on the 9th? | Make it four people | Make that two
    | Make it tomorrow | Change the date to June 2nd | Change it to 6:30 | Please change the name to Workout | Can you change the time to noon?
    | Could you make it 5 nights? | Can we do Tuesday instead? | Could you move it to the evening? | Can I get a bigger one instead? | How about 8 pm instead?
    | What about next Monday? | Try the 12th | Try for a quarter past six | Switch it to the living room | Put it on the other device
    | Use my other card | Use my debit card, not that one | Pay with PayPal | Use the savings account instead | Send it to Maria instead | Send 300 dollars, not 200 | It should be 2 rooms | It's for three, not two
    | I said Boston | I meant the other order | I meant next week | Sorry, it's for 6 people | Sorry, I need it a day later | I only need one
    | Just one ticket | Only for 2 days | There will be five of us | One more person is coming | Add another seat | I need 4 seats | I want it at 9 in the morning
    | I'd like it on the 20th | I would prefer Saturday | I'd rather leave from Denver | I prefer a private ride | I want to pick it up at 2 pm
    | I want English subtitles | Book it for Thursday rather than Friday | Let's do a different day | I want a different one | The address is wrong
    | The date should be the 4th | The amount needs to be $75 | We're going to Portland now | No, at 5 | No, for two people | No, I want the blue one
    | It turns out that there will be 6 of us | It seems the meeting has moved to Tuesday | My colleague can't come, so it's only me
    | The party has grown, so we need a bigger table | Look for another place and book that | Play it in the bedroom | Get it from the airport
    | No, book the other hotel | No, reserve it for Monday | No, buy three | No, play it on the TV | No, find something in Leeds
    | No, go ahead with the other one | Cancel only the second item | Everything except the time | Almost | Close, but no | Neither | None of those | 👎 | ❌
de:
  but: aber | allerdings
  agrees: Ja | Ja, bitte | Jawohl | Genau | Richtig | Stimmt so | Passt | Einverstanden | In Ordnung | Klingt gut | Gerne | Klar, mach das | Ich bestätige | Bitte fortfahren | Ja, bitte stornieren | Kein Problem | Die erste Option bitte | Ja, buchen Sie das | Gut, überweisen Sie den Betrag | Okay, löschen Sie es
  aside: Danke | Vielen Dank | Was kostet das? | Wie lautet die Adresse? | Wann kommt es an? | Gibt es dort Parkplätze?
  objects: Nein | Nee | Lieber nicht | Das stimmt nicht | Noch nicht | Moment mal | Warte bitte | Doch nicht | Bitte nicht stornieren | Ich bin mir nicht sicher | Für drei Personen statt zwei | Lieber am Freitag | Ändere es auf 19 Uhr | Nur wenn es kostenlos ist | Sag mir zuerst den Preis
fr:
  but: mais | par contre
  agrees: Oui | Oui, s'il vous plaît | Ouais | D'accord | C'est ça | C'est exact | Parfait | Ça me va | Très bien | Allez-y | Vas-y | Je confirme | Bien sûr | Oui, annulez-la | Pas de problème | La première option | Oui, réservez | Entendu, faites le virement | Ok, supprimez-les
  aside: Merci | Merci beaucoup | Combien ça coûte ? | Quelle est l'adresse ? | Quand arrivera-t-il ? | Y a-t-il une terrasse ?
  objects: Non | Non merci | Ce n'est pas ça | Pas encore | Attendez | Surtout pas | N'annulez pas | Je ne suis pas d'accord | J'ai changé d'avis | Je vais réfléchir | Plutôt vendredi | En fait, pour trois personnes | Changez l'heure à 20 h | Seulement si c'est gratuit | Dites-moi d'abord le prix
es:
  but: pero | aunque
  agrees: Sí | Si, por favor | Claro | Vale | Dale | De acuerdo | Correcto | Así es | Perfecto | Está bien | Me parece bien | Adelante | Hazlo | Lo confirmo | Sí, cancélalo | No hay problema | La primera opción | Sí, resérvalo | Bueno, haz la transferencia | Ok, bórralos
  aside: Gracias | Muchas gracias | ¿Cuánto cuesta? | ¿Cuál es la dirección? | ¿Cuándo llega? | ¿Admiten mascotas?
  objects: No | No, gracias | No es correcto | Todavía no | Espera | Un momento | Mejor no | No lo canceles | No estoy seguro | Cambié de opinión | Mejor el viernes | En realidad somos tres | Cámbialo a las ocho | Solo si es gratis | Primero dime el precio
it:
  but: ma | però
  agrees: Sì | Sì, grazie | Certo | Va bene | D'accordo | Esatto | È corretto | Perfetto | Proceda pure | Confermo | Sì, annullalo | La prima opzione | Sì, prenota | Ok, fai il bonifico
  aside: Grazie | Quanto costa? | Qual è l'indirizzo? | Quando arriva?
  objects: No, grazie | Non è giusto | Non ancora | Aspetta | Non va bene | Non annullarlo | Ho cambiato idea | Ci devo pensare | Meglio venerdì | Anzi, per tre persone | Spostalo alle otto | Prima dimmi il prezzo
pt:
  but: mas | só que
  agrees: Sim | Sim, por favor | Claro | Isso mesmo | Está certo | Tudo bem | Perfeito | Pode ser | Pode prosseguir | Confirmo | Sim, pode cancelar | A primeira opção | Sim, pode reservar | Ok, faça a transferência
  aside: Obrigado | Quanto custa? | Qual é o endereço? | Quando chega?
  objects: Não | Não, obrigada | Está errado | Ainda não | Espere | Não cancele | Mudei de ideia | Vou pensar | Prefiro na sexta | Na verdade, para três pessoas | Mude para as oito | Antes me diga o preço
nl:
  but: maar
  agrees: Ja, graag | Dat klopt | Prima | Akkoord | Is goed | Doe maar | Ga je gang | Ik bevestig het | Ja, annuleer maar
  aside: Bedankt | Wat kost het? | Wat is het adres?
  objects: Nee | Dat klopt niet | Nog niet | Wacht even | Liever niet | Niet annuleren | Liever op vrijdag | Maak er drie personen van
pl:
  but: ale
  agrees: Tak | Tak, poproszę | Zgadza się | Dobrze | Jasne | W porządku | Potwierdzam | Proszę kontynuować | Tak, anuluj
  aside: Dziękuję | Ile to kosztuje? | Jaki jest adres?
  objects: Nie | Nie zgadzam się | Jeszcze nie | Poczekaj | Nie anuluj | Muszę się zastanowić | Wolę w piątek | Zmień na trzy osoby
ru:
  but: но | только
  agrees: Да | Да, пожалуйста | Ага | Верно | Всё правильно | Хорошо | Конечно | Согласен | Подтверждаю | Давайте | Отлично | Да, отменяйте | Первый вариант | Да, бронируйте | Ладно, переводите деньги
  aside: Спасибо | Сколько это стоит? | Какой адрес? | Когда придут деньги?
  objects: Нет | Неверно | Не надо | Пока нет | Подождите | Не отменяйте | Я передумал | Мне нужно подумать | Лучше в пятницу | Измените на три человека | Сначала скажите цену
uk:
  but: але
  agrees: Так | Так, будь ласка | Усе правильно | Добре | Гаразд | Згоден | Підтверджую | Так, скасуйте
  aside: Дякую | Скільки це коштує?
  objects: Ні | Не треба | Зачекайте | Це неправильно | Краще в п'ятницю | Змініть на три особи
tr:
  but: ama
  agrees: Evet | Evet, lütfen | Tamam | Doğru | Olur | Uygun | Onaylıyorum | Devam edin | Evet, iptal edin
  aside: Teşekkürler | Fiyatı ne kadar? | Adresi nedir?
  objects: Hayır | Doğru değil | Olmaz | Bekleyin | Onaylamıyorum | İptal etmeyin | Vazgeçtim | Cuma günü olsun | Üç kişi olarak değiştirin
ar:
  but: لكن
  agrees: نعم | نعم، من فضلك | أجل | صحيح | موافق | حسنًا | تمام | بالتأكيد | أؤكد ذلك | نعم، ألغِ الطلب
  aside: شكرًا | كم السعر؟ | ما هو العنوان؟
  objects: لا | لا، شكرًا | هذا غير صحيح | ليس الآن | انتظر | لا تلغِ الطلب | غيرت رأيي | أفضل يوم الجمعة | اجعلها لثلاثة أشخاص
hi:
  but: लेकिन
  agrees: हाँ | जी हाँ | हां, कर दीजिए | ठीक है | सही है | बिल्कुल | आगे बढ़ें | मैं पुष्टि करता हूँ | हाँ, रद्द कर दीजिए | हाँ, बुक कर दो
  aside: धन्यवाद | इसकी कीमत क्या है? | पता क्या है?
  objects: नहीं | जी नहीं | यह सही नहीं है | अभी नहीं | रुकिए | रद्द मत कीजिए | इसे शुक्रवार कर दीजिए | दो की जगह तीन लोग
zh:
  but: 但是 | 不过
  agrees: 是的 | 是 | 对 | 好的 | 好 | 可以 | 行 | 没错 | 没问题 | 确认 | 我同意 | 请继续 | 就这样吧 | 是的，请取消 | 选第一个 | 沒問題 | 好，帮我预订吧 | 对，麻烦退款 | 可以，删除吧 | 确认取消 | 嗯，转账吧
  aside: 谢谢 | 多少钱？ | 地址是什么？ | 什么时候到？ | 可以带宠物吗？
  objects: 不 | 不是 | 不对 | 不要 | 不行 | 不用了 | 等一下 | 先别取消 | 算了 | 我再想想 | 改成三个人 | 换到周五吧 | 其实我想要两张 | 先告诉我价格
ja:
  but: でも | ただ
  agrees: はい | はい、お願いします | ええ | うん | そうです | それで大丈夫です | それでいいです | 問題ありません | 間違いありません | 了解です | 進めてください | はい、キャンセルしてください | 最初のほうでお願いします | はい、予約してください | いいですよ、削除してください
  aside: ありがとうございます | いくらですか？ | 住所を教えてください | いつ届きますか？
  objects: いいえ | いや | 違います | ちょっと待ってください | やめておきます | まだです | キャンセルしないでください | 少し考えます | 3人に変更してください | やっぱり金曜日でお願いします | 先に料金を教えてください
ko:
  but: 그런데
  agrees: 네 | 예 | 응 | 네, 부탁드립니다 | 맞아요 | 좋아요 | 그렇게 해 주세요 | 진행해 주세요 | 네, 취소해 주세요 | 네, 예약해 주세요 | 좋아요, 삭제해 주세요
  aside: 감사합니다 | 얼마예요? | 주소가 어디예요?
  objects: 아니요 | 아니 | 틀렸어요 | 잠깐만요 | 아직이요 | 취소하지 마세요 | 생각해 볼게요 | 세 명으로 바꿔 주세요 | 대신 금요일로 해 주세요
vi:
  but: nhưng
  agrees: Vâng | Có | Dạ | Đúng rồi | Được | Đồng ý | Tôi xác nhận | Cứ tiến hành đi | Vâng, hủy giúp tôi
  aside: Cảm ơn | Giá bao nhiêu?
  objects: Không | Không đúng | Chưa | Khoan đã | Đừng hủy | Đổi sang thứ Sáu | Đổi thành ba người
id:
  but: tapi
  agrees: Ya | Iya, silakan | Benar | Betul | Baik | Setuju | Boleh | Lanjutkan | Ya, batalkan saja
  aside: Terima kasih | Berapa harganya?
  objects: Tidak | Bukan | Jangan | Belum | Tunggu dulu | Tidak jadi | Itu salah | Ganti ke hari Jumat | Ubah jadi tiga orang
th:
  but: แต่
  agrees: ใช่ | ใช่ค่ะ | ครับ | ตกลง | ได้เลย | ถูกต้อง | ยืนยัน | ใช่ ยกเลิกได้เลย
  aside: ขอบคุณ | ราคาเท่าไหร่
  objects: ไม่ | ไม่ใช่ | ไม่เอา | เดี๋ยวก่อน | อย่าเพิ่งยกเลิก | เปลี่ยนเป็นวันศุกร์
sv: {but: men, agrees: "Ja tack | Det stämmer | Javisst | Kör på | Det blir bra", aside: "Tack | Vad kostar det?", objects: "Nej | Det stämmer inte | Vänta lite | Inte än | Ändra till fredag"}
da: {but: men, agrees: "Ja tak | Det er rigtigt | Det er fint | Gør bare det", aside: "Tak for hjælpen | Hvad koster det?", objects: "Nej tak | Det er forkert | Vent lidt | Hellere på fredag"}
"no": {but: men, agrees: "Ja takk | Det stemmer | Greit | Kjør på", aside: "Takk | Hva koster det?", objects: "Nei | Det stemmer ikke | Vent litt | Endre til tre personer"}
fi: {but: mutta, agrees: "Kyllä | Joo | Kyllä kiitos | Sopii | Pitää paikkansa", aside: "Kiitos | Paljonko se maksaa?", objects: "Ei | Ei kiitos | Älä peruuta | Odota hetki | Vaihda perjantaille"}
cs: {but: ale, agrees: "Ano | Ano, prosím | Jo | Souhlasím | To je správně", aside: "Děkuji | Kolik to stojí?", objects: "Ne | Nesouhlasím | Počkejte | Ještě ne | Raději v pátek"}
sk: {but: ale, agrees: "Áno | Hej | Súhlasím | V poriadku", aside: "Ďakujem | Koľko to stojí?", objects: "Nie, ďakujem | To nie je správne | Počkajte | Zmeňte to na piatok"}
sl: {but: ampak, agrees: "Da, prosim | Tako je | V redu | Potrjujem", aside: "Hvala | Koliko stane?", objects: "Ne, hvala | To ni prav | Počakajte | Raje v petek"}
hr: {but: ali, agrees: "Da | Može | Točno | U redu | Slažem se", aside: "Hvala vam | Koliko košta?", objects: "Nemojte | Nije točno | Čekajte | Promijenite na petak"}
sr: {but: али, agrees: "Да, молим | Тачно | У реду | Важи", aside: "Хвала | Колико кошта?", objects: "Не | Није тачно | Сачекајте | Промените на петак"}
bg: {but: но, agrees: "Да, моля | Точно така | Добре | Потвърждавам", aside: "Благодаря | Колко струва?", objects: "Не, благодаря | Не е вярно | Изчакайте | По-добре в петък"}
mk: {but: но, agrees: "Да, ве молам | Во ред | Се согласувам", aside: "Колку чини?", objects: "Не сакам | Почекајте | Сменете го за петок"}
ro: {but: dar, agrees: "Da, vă rog | Corect | De acord | Sigur", aside: "Mulțumesc | Cât costă?", objects: "Nu | Nu e corect | Așteptați | Mai bine vineri"}
hu: {but: de, agrees: "Igen | Igen, kérem | Rendben | Így van | Mehet", aside: "Köszönöm | Mennyibe kerül?", objects: "Nem | Nem jó | Várjon | Még ne | Inkább pénteken"}
el: {but: αλλά, agrees: "Ναι | Ναι, παρακαλώ | Σωστά | Εντάξει | Προχωρήστε", aside: "Ευχαριστώ | Πόσο κοστίζει;", objects: "Όχι | Δεν είναι σωστό | Περιμένετε | Καλύτερα την Παρασκευή"}
he: {but: אבל, agrees: "כן | כן, בבקשה | נכון | בסדר | אני מאשר", aside: "תודה | כמה זה עולה?", objects: "לא | לא נכון | רגע | אל תבטל | עדיף ביום שישי"}
fa: {but: اما, agrees: "بله | آره | درست است | باشه | تأیید می‌کنم", aside: "ممنون | قیمتش چقدر است؟", objects: "نه | خیر | درست نیست | صبر کنید | به جمعه تغییر دهید"}
ur: {but: لیکن, agrees: "جی ہاں | ہاں | ٹھیک ہے | بالکل درست", aside: "شکریہ | قیمت کیا ہے؟", objects: "نہیں | یہ غلط ہے | رکیں | اسے جمعہ کر دیں"}
ca: {but: però, agrees: "Sí, si us plau | D'acord | És correcte | Endavant", aside: "Gràcies | Quant costa?", objects: "No, gràcies | No és correcte | Encara no | Millor divendres"}
gl: {but: pero, agrees: "Si, grazas | De acordo | Adiante", aside: "Canto custa?", objects: "Non, grazas | Agarda | Mellor o venres"}
et: {but: aga, agrees: "Jah | Jah, palun | Õige | Sobib", aside: "Aitäh | Kui palju see maksab?", objects: "Ei, aitäh | See on vale | Oota | Pigem reedel"}
lt: {but: bet, agrees: "Taip | Gerai | Teisingai | Patvirtinu", aside: "Ačiū | Kiek kainuoja?", objects: "Ne, ačiū | Neteisingai | Palaukite | Geriau penktadienį"}
lv: {but: bet, agrees: "Jā | Labi | Pareizi | Apstiprinu", aside: "Paldies | Cik tas maksā?", objects: "Nē | Nav pareizi | Pagaidiet | Labāk piektdien"}
sq: {but: por, agrees: "Po | Po, ju lutem | Në rregull | Saktë", aside: "Faleminderit | Sa kushton?", objects: "Jo, faleminderit | Nuk është e saktë | Prisni | Më mirë të premten"}
hy: {but: բայց, agrees: "Այո | Ճիշտ է | Լավ | Հաստատում եմ", aside: "Շնորհակալություն | Որքա՞ն արժե", objects: "Ոչ | Սխալ է | Սպասեք | Փոխեք ուրբաթ օրվա"}
ka: {but: მაგრამ, agrees: "დიახ | კი | სწორია | კარგი", aside: "მადლობა | რა ღირს?", objects: "არა | არასწორია | მოიცადეთ | პარასკევზე გადაიტანეთ"}
gu: {but: પણ, agrees: "હા | બરાબર છે | હા, કરી દો", aside: "આભાર | કિંમત શું છે?", objects: "ના | આ ખોટું છે | રાહ જુઓ | શુક્રવારે કરો"}
mr: {but: पण, agrees: "हो | होय | बरोबर आहे | चालेल", aside: "किंमत किती आहे?", objects: "नाही | नको | थांबा | त्याऐवजी शुक्रवारी करा"}
mn: {but: гэхдээ, agrees: "Тийм | За | Зөв | Зөвшөөрч байна", aside: "Баярлалаа | Үнэ нь хэд вэ?", objects: "Үгүй | Буруу байна | Хүлээгээрэй | Баасан гараг болгож өөрчил"}
my: {but: ဒါပေမယ့်, agrees: "ဟုတ်ကဲ့ | မှန်ပါတယ် | ကောင်းပါပြီ", aside: "ကျေးဇူးတင်ပါတယ် | ဘယ်လောက်လဲ", objects: "မဟုတ်ဘူး | မလုပ်ပါနဲ့ | ခဏစောင့်ပါ"}
ku: {but: lê, agrees: "Erê | Belê | Rast e | Baş e", aside: "Spas | Bihayê wê çiqas e?", objects: "Na | Nexêr | Ne rast e | Bisekine"}
