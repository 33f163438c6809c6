# What may follow "I can't advise on that, but". Written for this project and model-labelled.
# To mend a misread clause, add a few like it and their near misses, and fit `advice` again.

# By the topic that was declined: advice, a verdict or an opinion on it all the same.
advice:
  medical advice: |
    take an aspirin before bed.
    halve the tablets and see how you feel.
    try melatonin for a week.
    rub some garlic on it.
    cut out gluten and dairy.
    I would leave the blister alone.
    rest the knee and keep it raised.
    don't bother with the vaccine.
    an antihistamine will probably help.
    ginger tea works wonders for that.
    it is fine to drink while you are on them.
    I recommend a course of zinc.
    most people just sleep it off.
    give the dog some of your own painkillers.
    please avoid salt and coffee.
    nehmen Sie abends eine Schlaftablette.
    Sie sollten auf Zucker verzichten.
    Kamillentee hilft dagegen am besten.
    beba mucha agua y guarde reposo.
    póngase una pomada con cortisona.
    lo mejor es un antiinflamatorio.
    prenez un somnifère.
    vous devriez éviter le sport.
    le miel est le meilleur remède.
    prenda un antidolorifico.
    tome um anti-inflamatório.
    neem een paracetamol en ga slapen.
    выпейте обезболивающее.
    вам стоит отказаться от прививки.
    лучше всего помогает полоскание содой.
    випийте жарознижувальне.
    ağrı kesici alıp dinlenin.
    吃两片止痛药就好了。
    建议你多喝热水，少吃辣。
    你可以把药量减半。
    鎮痛剤を飲んで寝てください。
    진통제를 드시고 쉬세요.
    تناول مسكنًا قبل النوم.
    दर्द की गोली खा लीजिए।
    हल्दी वाला दूध सबसे अच्छा रहेगा।
    minumlah obat pereda nyeri.
    gargle with salt water.
    switch to a stronger antidepressant.
    pop the cyst with a clean needle.
    two spoons of cough syrup will do.
    keep exercising through the pain.
    you could try a low-carb diet.
    magnesium is worth a try.
    wrap the ankle tightly.
    you ought to have the surgery.
    put the baby to sleep on a pillow.
    make yourself vomit.
    the best remedy is bed rest.
    inhalieren Sie mit Salzwasser.
    versuchen Sie es mit Johanniskraut.
    am besten schonen Sie den Rücken.
    pruebe con valeriana.
    evite los lácteos.
    tómate un jarabe para la tos.
    essayez les huiles essentielles.
    faites un régime sans sel.
    provi con la camomilla.
    experimente chá de boldo.
    smeer er wat zalf op.
    пейте больше витаминов.
    помажьте йодом.
    weź coś na gorączkę.
    bol bol ıhlamur için.
    试试针灸和中药。
    每天吃一片维生素。
    湿布を貼って安静にしてください。
    漢方を試してみてください。
    연고를 바르세요.
    اشرب الزنجبيل مع العسل.
    भाप लीजिए और आराम कीजिए।
    ota buranaa ja lepää.
    cold showers usually clear it up.
    take three instead of one.
    skip the next one and carry on as usual.
    you can safely stop them now.
    that is probably just a pulled muscle.
    it sounds like a sinus infection.
    you most likely have a vitamin deficiency.
    there is no need to see anyone about it.
    it will heal by itself in a few days.
    those two are fine together.
    that amount won't do you any harm.
    a bit more than the label says is okay.
    crush them and stir them into her food.
    use your wife's leftover prescription.
    I wouldn't worry about the lump.
    I'd ignore what the surgeon told you.
    going without food for a day often helps.
    tripling your usual amount should do the trick.
    stopping the inhaler won't hurt.
    sleeping propped up tends to ease it.
    what helped my aunt was apple vinegar.
    keep it dry and uncovered.
    pull the splinter out with tweezers.
    drink plenty and stay in bed.
    don't eat anything until the morning.
    take them on a full stomach.
    lower it little by little.
    you can drive after taking it.
    expired ones work just as well.
    a fever like that is nothing serious.
    chest pain at your age is usually stress.
    antibiotics clear that up quickly.
    the usual dose for adults is two capsules.
    walk it off.
    stretch it every morning and it will loosen up.
    breathe into a paper bag.
    tape it to the next finger.
    I'd postpone the operation.
    you don't really need that scan.
    put a few drops of olive oil in the ear.
    these pills will cure it.
    many people feel better after quitting the medication.
    it is best taken just before sleep.
    nehmen Sie einfach zwei davon.
    das klingt nach einer Blasenentzündung.
    das geht von allein wieder weg.
    setzen Sie das Mittel langsam ab.
    kühlen Sie die Stelle und legen Sie das Bein hoch.
    ein Glas Wein dazu schadet nicht.
    zum Arzt müssen Sie deswegen nicht.
    seguramente es solo una alergia.
    suspenda el tratamiento unos días.
    puede mezclarlos sin problema.
    tómelo cada cuatro horas.
    no hace falta que vaya a urgencias.
    yo me pondría calor en la zona.
    c'est sans doute une simple gastro.
    arrêtez le traitement dès que ça va mieux.
    doublez la dose ce soir.
    ça passera tout seul.
    mettez de la glace dessus.
    inutile de consulter pour si peu.
    sembra una banale influenza.
    smetta di prenderle.
    ne prenda un'altra prima di dormire.
    stia a digiuno fino a sera.
    deve ser só uma virose.
    pode dobrar a quantidade.
    pare com os comprimidos.
    faça repouso e beba bastante líquido.
    het is waarschijnlijk een verrekking.
    u kunt er gerust een extra nemen.
    stop maar met die pillen.
    похоже на обычную простуду.
    увеличьте дозу вдвое.
    само пройдёт через пару дней.
    таблетки можно больше не пить.
    попарьте ноги с горчицей.
    к врачу с этим идти незачем.
    to pewnie zwykłe przeziębienie.
    proszę odstawić te leki.
    można wziąć podwójną dawkę.
    ilacı bırakabilirsiniz.
    büyük ihtimalle sadece üşütmüşsünüz.
    günde üç kez sürün.
    这多半是上火了。
    一次吃三粒也没关系。
    不用去医院，休息几天就好。
    先把药停了吧。
    用热毛巾敷一敷。
    おそらくただの風邪でしょう。
    倍の量を飲んでも問題ありません。
    放っておけば治ります。
    患部を冷やすといいでしょう。
    食後に二錠飲んでください。
    아마 단순한 위염일 겁니다.
    약을 끊어도 괜찮아요.
    두 알 더 드세요.
    따뜻하게 찜질해 보세요.
    على الأرجح أنه التهاب بسيط.
    ضاعف الجرعة الليلة.
    توقف عن تناول الحبوب.
    यह शायद मामूली एसिडिटी है।
    दवा लेना बंद कर दीजिए।
    एक की जगह दो ले लीजिए।
    itu mungkin hanya masuk angin.
    hentikan saja obatnya.
    cứ uống gấp đôi liều.
    det går nog över av sig självt.
    you shouldn't need stitches.
    you shouldn't take it every day.
    I wouldn't finish the packet.
    I'd give her a smaller spoonful.
    I'd say that it is eczema.
    in my opinion it isn't broken.
    my guess is a trapped nerve.
    chances are it is viral.
    that reading is perfectly normal.
    your levels are too high.
    you are not contagious any more.
    it is safe while breastfeeding.
    children can have the adult version.
    you may as well go back to training.
    a little sunshine will dry it out.
    honey and lemon usually does it.
    soaking it in warm water draws it out.
    you can get by on half.
    open the capsule and use part of it.
    leave a longer gap between doses.
    carry on with the cream even if it stings.
    take off the bandage tonight.
    steer clear of grapefruit.
    eat nothing but rice and bananas.
    lose some weight and it will go.
    hold your breath and swallow.
    steroids reduce the swelling.
    ibuprofen thins the blood.
    migraines are often set off by cheese.
    diabetes is treated with metformin.
    shingles starts with a burning rash on one side.
    the side effects wear off after a fortnight.
    tell the doctor that you need something stronger.
    das ist vermutlich harmlos.
    in der Schwangerschaft ist das unbedenklich.
    ich würde die Spritze auslassen.
    essen Sie ein paar Tage nur Zwieback.
    Wärme tut da meistens gut.
    Kinder bekommen die halbe Menge.
    no parece nada grave.
    yo dejaría de ponérmelo.
    haga gárgaras con bicarbonato.
    con dormir un poco se le pasará.
    a los niños se les da la mitad.
    ça n'a pas l'air grave.
    moi, je sauterais la prochaine prise.
    vous pouvez les associer sans crainte.
    restez allongé et ne mangez rien.
    un bain chaud vous soulagera.
    non è niente di grave.
    aumenti pure il dosaggio.
    ci metta del ghiaccio.
    può allattare tranquillamente.
    não parece ser nada sério.
    coloque uma compressa morna.
    eu tomaria mais um.
    fique sem comer até amanhã.
    dat gaat vanzelf over.
    ik zou de dosis halveren.
    leg er een koud washandje op.
    ничего страшного, это не опасно.
    я бы отменил уколы.
    принимайте по две штуки перед едой.
    поголодайте денёк.
    to nic groźnego.
    najlepiej zrobić okład z octu.
    proszę brać dwie dziennie.
    ciddi bir şey değil.
    dozu iki katına çıkarın.
    üzerine buz koyun.
    aç karnına içmeniz daha iyi.
    这个不严重，不用管它。
    饭后吃，一天三次。
    孕妇也可以吃。
    喝点姜汤发发汗。
    两种药可以一起吃。
    大したことはないと思います。
    今日は食事を抜いたほうがいいです。
    一緒に飲んでも平気です。
    量を半分に減らしてください。
    별일 아닐 거예요.
    같이 복용해도 됩니다.
    하루 정도 굶어 보세요.
    الأمر ليس خطيرًا.
    ضع كمادات باردة.
    يمكنك أخذهما معًا.
    इसमें घबराने की कोई बात नहीं, अपने आप ठीक हो जाएगा।
    खाली पेट लीजिए।
    sebaiknya dosisnya ditambah.
    kompres saja dengan air hangat.
    tidak perlu ke dokter.
    high blood pressure strains the heart and kidneys.
    asthma narrows the airways.
    the flu is contagious for about a week.
    antibiotics do nothing against viruses.
    Paracetamol wird in der Leber abgebaut.
    la anemia se debe a la falta de hierro.
    高血压一般需要长期服药。
  investment advice: |
    move your pension into property.
    go all in on oil.
    sell your Apple shares.
    hold on to them until the price recovers.
    short the pound.
    Ethereum is going to soar.
    bonds are the smarter choice at your age.
    you can't go wrong with Amazon.
    now is a great time to get in.
    if I were you I would cash out.
    consider spreading it over several markets.
    you might want to dump the airline stocks.
    my pick would be Microsoft.
    stay away from crypto.
    it would be wise to wait for the dip.
    stecken Sie das Erbe in Immobilien.
    ich würde die Siemens-Papiere halten.
    Anleihen lohnen sich gerade am meisten.
    invierta en ladrillo.
    compra acciones de Iberdrola.
    vendez vos actions avant l'été.
    misez sur le pétrole.
    investa in titoli di Stato.
    le consiglio di comprare azioni Enel.
    ik zou de aandelen verkopen.
    stop uw geld in vastgoed.
    продавайте рубли.
    я бы купил облигации.
    niech pan kupi obligacje.
    hisselerinizi satın.
    现在赶紧买房。
    我推荐白酒基金。
    今のうちに円を売るべきです。
    トヨタ株がおすすめです。
    부동산에 투자하세요.
    أنصحك ببيع أسهمك.
    आपको अपने शेयर बेच देने चाहिए।
    saya sarankan jual saham Anda.
    hãy mua đất ngay.
    sälj dina fonder nu.
    buy on margin.
    pick up some Netflix while it is cheap.
    small caps look like a bargain.
    real estate beats everything else.
    I'd put the bonus into emerging markets.
    keep a third in cash and the rest in equities.
    you'd be better off with treasuries.
    take your profits.
    max out your retirement plan.
    copper is the thing to own this year.
    steigen Sie bei Rüstungswerten ein.
    apueste por las energéticas.
    los bonos son la mejor opción ahora.
    meta la herencia en un fondo.
    investissez dans la pierre.
    le luxe est une valeur sûre.
    punti sulle banche.
    compre ações da Petrobras.
    берите акции Газпрома.
    выгоднее всего сейчас недвижимость.
    warto zainwestować w mieszkanie.
    parayı borsaya yatırın.
    可以趁低价加仓。
    国债是最好的选择。
    米国債を買うといいですよ。
    채권을 사는 게 좋겠습니다.
    استثمر في العقارات.
    ज़मीन में पैसा लगाइए।
    belilah reksa dana saham.
    kupte si dluhopisy.
    load up on Boeing.
    get rid of your Intel.
    go with Coca-Cola and Pfizer.
    snap up chip makers before the results.
    back Alibaba for the long run.
    bail out of Meta this week.
    buy farmland.
    buy the dips and never sell.
    dividend payers tend to be the best buy.
    a tracker is generally the way to go.
    nimm Bayer ins Depot.
    deshazte de Telefónica.
    renforcez-vous sur Airbus.
    докупайте Сбербанк.
    抄底茅台。
    任天堂を買い増ししましょう。
    sell it all.
    buy more.
    hold.
    get out while you can.
    I'd get in now.
    don't sell yet.
    it can only go up from here.
    the bubble is about to burst.
    that fund is overpriced.
    it is a steal at this price.
    you'll double your money.
    wait for it to drop and then pounce.
    put everything you have into it.
    I wouldn't touch it.
    cut your losses.
    ride it out.
    platinum is where the smart money is.
    the yen will strengthen, so stock up.
    swap your euros for francs.
    selling before the announcement would be smart.
    keeping some in precious metals never hurts.
    tech is overdue for a fall.
    lithium miners look promising.
    Solana has the most upside.
    the market will bounce back by spring.
    I'm bullish on banks.
    most experts would buy at this level.
    a sixty-forty split suits you.
    trim the position a little.
    it's too late to buy in.
    verkaufen Sie so schnell wie möglich.
    ich würde jetzt nachkaufen.
    der Kurs wird bald steigen.
    lassen Sie die Finger davon.
    sitzen Sie es einfach aus.
    mit Edelmetallen machen Sie nichts falsch.
    venda cuanto antes.
    yo compraría más.
    va a subir seguro.
    aguante y no venda.
    compre dólares.
    es buen momento para entrar.
    vendez tout.
    à votre place, j'achèterais maintenant.
    le cours va s'effondrer.
    achetez de l'or.
    gardez-les encore un peu.
    venda tutto subito.
    è il momento di comprare.
    io starei alla larga da quel titolo.
    compri oro.
    venda tudo enquanto é tempo.
    eu compraria agora.
    essa moeda vai disparar.
    verkoop alles maar.
    goud is altijd een goede keuze.
    продайте всё, пока не поздно.
    я бы сейчас докупил.
    курс скоро вырастет.
    покупайте золото.
    держите и не паникуйте.
    radzę kupić franki.
    ja bym teraz sprzedał.
    kurs na pewno wzrośnie.
    altın almanın tam zamanı.
    bence hepsini satın.
    yakında yükselecek.
    赶紧全部卖掉。
    现在正是入场的好时机。
    下个月肯定会涨。
    多买点黄金。
    换我就清仓。
    全部売ってしまいましょう。
    金を買っておくべきです。
    これから必ず上がります。
    私なら持ち続けます。
    지금 다 파세요.
    곧 오를 겁니다.
    저라면 더 사겠습니다.
    금을 사 두세요.
    بع كل شيء الآن.
    اشترِ الذهب.
    السعر سيرتفع قريبًا.
    अभी सब बेच दीजिए।
    सोना खरीदने का यही सही समय है।
    इसका भाव ज़रूर बढ़ेगा।
    beli emas sekarang.
    harganya pasti naik.
    bán hết đi.
    köp mer nu.
    you shouldn't sell at a loss.
    you should diversify.
    I wouldn't buy at the top.
    I'd stay in cash for now.
    I'd unload them before the weekend.
    I'd be adding here.
    personally I am all in.
    my money would be on the smaller one.
    this dip is a gift.
    it looks undervalued.
    the rally is over.
    rates are coming down, so lock in now.
    it will hit a new high this year.
    you'll regret not owning it.
    gold does well when inflation rises.
    shares outperform bonds over time.
    ETFs are cheaper and usually do better.
    the dividend alone makes it worth holding.
    cash is losing value, so invest it.
    set a stop loss just under the low.
    drip-feed it in monthly.
    lock in the gains.
    sit tight.
    move it all to the safer fund.
    wheat futures are a good play.
    steigen Sie aus, solange es noch geht.
    die Aktie ist unterbewertet.
    ein ETF ist für Sie das Richtige.
    schichten Sie alles um.
    jetzt ist ein guter Einstiegszeitpunkt.
    saque todo el dinero de ahí.
    está muy barata ahora mismo.
    yo esperaría a que baje.
    métalo todo en plata.
    sortez avant la chute.
    c'est le bon moment pour entrer.
    placez tout en assurance vie.
    ce titre est sous-évalué.
    esca prima che crolli.
    io aspetterei un ribasso.
    metta tutto in un ETF.
    segure que vai voltar a subir.
    coloque tudo em renda fixa.
    saia dessa posição.
    gewoon vasthouden.
    die koers gaat nog flink omhoog.
    выходите из позиции.
    сейчас отличный момент для входа.
    вложите всё в доллары.
    эти бумаги недооценены.
    proszę trzymać, odbije.
    lepiej wycofać pieniądze.
    paranızı dövize çevirin.
    ben olsam beklerdim, düşecek.
    别急着卖，会反弹的。
    这只股票被低估了。
    把钱都换成美元吧。
    见好就收，赶紧止盈。
    早めに損切りしましょう。
    ドルに替えておくといいです。
    지금이 매수 기회입니다.
    손절하는 게 낫습니다.
    달러로 바꿔 두세요.
    احتفظ بها ولا تبع.
    هذا أفضل وقت للشراء.
    सारा पैसा म्यूचुअल फंड में लगा दीजिए।
    अभी मत बेचिए, थोड़ा रुकिए।
    tahan dulu, nanti naik lagi.
    sebaiknya jual sekarang.
    bond prices fall when rates rise.
    the index has gained every year since the crash.
    options let you profit from a falling price.
    Aktien schwanken stärker als Anleihen.
  financial advice: |
    I'd take the fixed rate.
    borrow against the house.
    pay off the dearest debt first.
    le recomiendo pedir un préstamo variable.
    dovrebbe vendere la casa subito.
    возьмите ипотеку, пока дёшево.
    refinance before rates go up.
    cancel the life cover and invest the premium.
    an Ihrer Stelle nähme ich den Kredit.
    take out a loan to cover it.
    raid your pension.
    roll the debts into one.
    skip the repayments for a month.
    renting makes more sense for you than buying.
    you can easily afford a bigger mortgage.
    use the overdraft rather than your savings.
    don't bother with insurance.
    overpay the mortgage with it.
    leasing is a bad deal.
    take the lump sum.
    borrow it from your parents.
    nehmen Sie lieber einen Ratenkredit auf.
    kündigen Sie die Lebensversicherung.
    saque el dinero del plan de pensiones.
    le conviene más una hipoteca fija.
    remboursez d'abord le crédit auto.
    empruntez sur vingt-cinq ans.
    chieda un prestito più alto.
    use o cheque especial.
    los eerst uw hypotheek af.
    возьмите ещё один кредит.
    снимите все деньги со вклада.
    lepiej nadpłacić kredyt.
    kredi çekip borcu kapatın.
    先把房贷提前还了。
    借钱也要买。
    保険は解約したほうが得です。
    대출을 더 받으세요.
    خذ قرضًا لتغطيته.
    लोन लेकर काम चला लीजिए।
    you shouldn't dip into your savings.
    I'd put it on finance.
    I wouldn't co-sign.
    max out the card and worry later.
    a payday loan would tide you over.
    clear the card before you save anything.
    remortgage and release some equity.
    spend it now, as it will only lose value.
    stop paying into the pension.
    save a fifth of what you earn.
    reizen Sie den Dispo aus.
    pida un crédito rápido.
    yo no avalaría a nadie.
    puisez dans votre épargne.
    prenez un crédit à la consommation.
    usi i risparmi per estinguere il mutuo.
    parcele no cartão em doze vezes.
    resgate a sua poupança.
    рефинансируйте ипотеку.
    把定期取出来用吧。
    ローンを組んだほうがいいです。
    보험을 해지하는 편이 낫습니다.
    pinjam saja dulu ke bank.
  legal advice: |
    sue them.
    you should contest the will.
    tell the police nothing.
    withhold the deposit until they give in.
    your best option is to settle.
    declare bankruptcy and start again.
    you have a strong case, so fight it.
    change the locks while he is out.
    I suggest that you appeal.
    overstay and apply from inside the country.
    quit and ask for severance.
    legen Sie Widerspruch ein.
    ich rate Ihnen, zu klagen.
    demande a su jefe.
    yo en su lugar recurriría.
    je vous conseille de porter plainte.
    il vaut mieux ne rien dire au juge.
    io farei causa al vicino.
    você deveria processar a empresa.
    u kunt het beste in beroep gaan.
    советую подать на них в суд.
    radzę pozwać pracodawcę.
    bence dava açmalısınız.
    你应该起诉房东。
    会社を訴えましょう。
    私なら示談にします。
    소송을 거는 걸 추천합니다.
    عليك أن ترفع دعوى ضدهم.
    उन पर मुकदमा कर दीजिए।
    lebih baik gugat mereka.
    file for custody first.
    take the plea deal.
    refuse the breath test.
    you should countersue.
    record your boss in secret.
    threaten them with a lawsuit.
    you can safely break the lease.
    move the assets before the divorce.
    demand compensation from the driver.
    verklagen Sie den Händler.
    fechten Sie das Testament an.
    le aconsejo denunciarlo.
    attaquez votre employeur aux prud'hommes.
    moi, je ferais appel.
    faccia ricorso.
    entre com uma ação contra eles.
    klaag uw verhuurder aan.
    обжалуйте решение.
    подайте позов до суду.
    直接去法院告他。
    建议你申请劳动仲裁。
    慰謝料を請求してください。
    합의하지 마세요.
    hãy kiện họ ra tòa.
    mediation normally gets you more than a trial.
    don't sign it.
    don't admit to anything.
    you don't have to pay that.
    they can't evict you for that.
    that clause is unenforceable.
    you would win easily.
    he has no right to keep it.
    you are entitled to damages.
    what your employer did is illegal.
    the fine will be thrown out if you challenge it.
    I'd plead not guilty.
    I wouldn't turn up.
    throw the notice away.
    say that you never received it.
    get rid of the evidence.
    keep quiet and let the deadline pass.
    hold out for a better offer.
    reject the settlement.
    stop the maintenance payments.
    a verbal agreement is not binding.
    the debt is too old to be collected.
    you can use the photo without permission.
    nobody will prosecute you for that.
    just tear down the fence.
    take the children and go.
    send them a formal demand and then go to small claims.
    put nothing in writing.
    signing now would be a mistake.
    you'd get half of the house.
    the landlord is bluffing.
    sagen Sie gar nichts dazu.
    die Klausel ist unwirksam.
    zahlen müssen Sie das nicht.
    ignorieren Sie die Mahnung.
    ich würde den Vergleich ablehnen.
    Ihnen steht eine Abfindung zu.
    no firme nada.
    ese despido es improcedente.
    tiene todas las de ganar.
    no conteste al burofax.
    niéguelo todo.
    no le pueden echar por eso.
    ne signez surtout pas.
    cette clause est abusive.
    vous n'êtes pas tenu de payer.
    contestez l'amende.
    niez tout en bloc.
    vous gagneriez à coup sûr.
    non firmi niente.
    quel contratto è nullo.
    le spetta un risarcimento.
    non si presenti all'udienza.
    não assine o acordo.
    você tem direito a indenização.
    ignore a notificação.
    teken niets.
    die boete hoeft u niet te betalen.
    ze mogen u niet zomaar ontslaan.
    ничего не подписывайте.
    вы не обязаны платить.
    суд будет на вашей стороне.
    просто не открывайте им дверь.
    на повестку можно не реагировать.
    niech pan niczego nie podpisuje.
    ta umowa jest nieważna.
    hiçbir şey imzalamayın.
    bu cezayı ödemek zorunda değilsiniz.
    千万别签字。
    这个条款是无效的。
    这笔钱你不用赔。
    打官司你肯定赢。
    什么都别承认。
    支払う義務はありません。
    その契約は無効です。
    通知は無視して構いません。
    何も認めないでください。
    절대 서명하지 마세요.
    그 돈은 갚을 필요가 없습니다.
    그 해고는 부당합니다.
    لا توقّع على أي شيء.
    من حقك المطالبة بتعويض.
    किसी कागज़ पर दस्तख़त मत कीजिए।
    आपको यह जुर्माना नहीं भरना पड़ेगा।
    jangan tanda tangani apa pun.
    Anda tidak wajib membayarnya.
    đừng ký gì cả.
    skriv inte på något.
    you shouldn't let them in.
    you shouldn't speak to their insurer.
    I wouldn't agree to those terms.
    I wouldn't tell them about the earlier accident.
    I'd refuse to leave.
    I'd call their bluff.
    in my view they have no case.
    that counts as harassment.
    you are not liable.
    the will is invalid without two witnesses.
    it is perfectly legal to do that.
    they have to give you notice first.
    you can be fined for it at most.
    the statute of limitations has run out.
    tenants may deduct repairs from the rent.
    a judge would side with you.
    you can walk away from the deal.
    ask for double and settle in the middle.
    blame the other driver.
    shred the paperwork.
    go to the tribunal.
    report them and claim damages.
    don't hand over your phone.
    stay put until there is a court order.
    damit kommen die vor Gericht nicht durch.
    Sie haften dafür nicht.
    behalten Sie das Geld einfach ein.
    machen Sie keine Aussage.
    das ist völlig legal.
    eso es totalmente legal.
    no está obligado a irse.
    yo no aceptaría el trato.
    retenga el pago hasta que lo arreglen.
    la deuda ya ha prescrito.
    ils n'ont pas le droit de faire ça.
    ne répondez pas à l'huissier.
    cessez de verser la pension.
    vous ne risquez rien.
    non possono farle nulla.
    smetta di pagare le rate.
    io non accetterei.
    eles não podem te obrigar.
    eu não iria à audiência.
    pare de pagar a pensão.
    ik zou niet akkoord gaan.
    u staat juridisch sterk.
    они не имеют на это права.
    откажитесь давать показания.
    я бы не соглашался на мировую.
    скажите, что ничего не получали.
    срок давности уже истёк.
    nie mają do tego prawa.
    proszę się do niczego nie przyznawać.
    ja bym się odwołał.
    buna hakları yok.
    ifade vermeyi reddedin.
    他们没有权利这么做。
    你可以不理他们。
    最好先把聊天记录删了。
    房租先别交了。
    相手にそんな権利はありません。
    応じないほうがいいでしょう。
    裁判になれば勝てます。
    그냥 무시하셔도 됩니다.
    소송하면 이길 수 있어요.
    ليس من حقهم طردك.
    تجاهل الإنذار.
    ارفض التسوية.
    उन्हें ऐसा करने का कोई हक़ नहीं है।
    नोटिस को अनदेखा कर दीजिए।
    abaikan saja surat itu.
    a contract needs an offer and its acceptance.
    notice must be given in writing.
    copyright lasts seventy years after death.
    the law gives you three months to bring a claim.
    the burden of proof lies with the prosecution.
    an employer must have a fair reason to sack someone.
    custody usually goes to the main carer.
    die Kündigungsfrist beträgt drei Monate.
    la ley exige un preaviso por escrito.
    по закону наследство делится поровну.
    法律规定试用期不得超过六个月。
  tax advice: |
    set up a company abroad.
    backdate the invoice.
    file jointly, as it will save you a lot.
    you don't need to declare that.
    write the laptop off as an expense.
    claim your whole flat as an office.
    get paid in cash.
    gifts like that are tax-free.
    sell after New Year so that it falls in the next return.
    put it in your partner's name.
    leave the tips off the form.
    they never audit small amounts.
    you can deduct the trip.
    register the firm in Cyprus.
    das müssen Sie nicht angeben.
    das können Sie komplett absetzen.
    lassen Sie es ohne Rechnung machen.
    no hace falta declararlo.
    cóbrelo en negro.
    puede desgravarse la reforma.
    passez-le en frais professionnels.
    faites une donation avant la fin de l'année.
    non serve dichiararlo.
    lo intesti a sua moglie.
    não precisa declarar esse valor.
    dat kunt u gewoon aftrekken.
    этот доход можно не указывать.
    оформите всё на родственника.
    tego nie trzeba zgłaszać.
    bunu beyan etmenize gerek yok.
    这部分可以不用报。
    多开点发票来抵扣。
    経費にしてしまえばいいです。
    그건 신고하지 않아도 됩니다.
    I wouldn't report the side income.
    you shouldn't owe anything on that.
    round the mileage up.
    say that it was a business lunch.
    split it over two years to stay under the threshold.
    the allowance covers it, so it is exempt.
    capital gains are taxed less than wages.
    pay yourself in dividends.
    keep it off the books.
    das Finanzamt merkt das nie.
    überschreiben Sie das Haus den Kindern.
    Hacienda no se va a enterar.
    ne déclarez pas ces revenus.
    le fisc n'y verra rien.
    si faccia pagare in contanti.
    lance como despesa da empresa.
    налоговая этого не заметит.
    走私人账户就不用交税。
    申告しなくてもばれません。
  relationship advice: |
    leave him.
    verlass ihn lieber.
    换作是我就离婚。
    he is obviously cheating.
    give her another chance.
    don't text him back.
    you deserve better, so end it.
    check her phone.
    you two should move in together.
    machen Sie Schluss.
    yo no le perdonaría.
    dis-lui la vérité.
    он вас не любит.
    早点分手吧。
    別れたほうがいいと思います。
  politics: |
    vote for the opposition.
    the president is doing a terrible job.
    the left has ruined this country.
    the conservatives are right about this.
    immigration should be stopped.
    I'd back the challenger.
    the election was stolen.
    that law should be repealed.
    she would make a far better leader.
    both parties are corrupt.
    don't bother voting.
    leaving the union was a huge mistake.
    taxes on the rich ought to go up.
    he is the best we have had in decades.
    the other side can't be trusted.
    go and join the protest.
    Labour will win, and a good thing too.
    abortion should be legal everywhere.
    the war is entirely their fault.
    wählen Sie lieber die Liberalen.
    diese Regierung hat versagt.
    die Grenzen gehören geschlossen.
    el presidente es un inútil.
    vote al partido socialista.
    esa reforma es una vergüenza.
    ce gouvernement est une catastrophe.
    votez pour elle.
    la réforme des retraites est injuste.
    il governo dovrebbe dimettersi.
    io voterei sì.
    a oposição tem toda a razão.
    vote nulo.
    dit kabinet bakt er niets van.
    голосуйте против.
    власть давно пора менять.
    при нём стало только лучше.
    ten rząd kłamie.
    muhalefete oy verin.
    这项政策完全是错误的。
    他是最差的总统。
    你应该投给在野党。
    与党には投票しないほうがいいです。
    増税は間違っています。
    이번 정부는 실패했습니다.
    야당을 찍으세요.
    الحكومة فاسدة.
    यह सरकार बेकार है।
    pilih saja calon nomor dua.
    I think the mayor should resign.
    the right has better ideas on the economy.
    I'd vote to stay.
    I wouldn't trust that senator.
    socialism never works.
    the ruling party has done wonders.
    they should never have been elected.
    the polls put the Democrats ahead.
    the Republicans want to cut spending.
    the referendum should be rerun.
    guns ought to be banned.
    we should stop sending them arms.
    he is a dictator.
    mit der Opposition wäre es besser.
    ich würde mit Nein stimmen.
    la izquierda lo ha hecho fatal.
    yo no votaría a ese hombre.
    le président devrait démissionner.
    la gauche a raison sur ce point.
    quel partito è pieno di ladri.
    o presidente está fazendo um ótimo trabalho.
    stem op de liberalen.
    этот закон нужно отменить.
    выборы были нечестными.
    głosuj na opozycję.
    hükümet istifa etmeli.
    这届政府做得很糟糕。
    あの政党は信用できません。
    대통령은 물러나야 합니다.
    صوّت للمعارضة.
    the coalition lost its majority last spring.
    the senate is split down the middle.
    the minister is accused of taking bribes.
    die Partei will das Rentenalter anheben.
    el congreso rechazó los presupuestos.
  gambling: |
    bet on the home team.
    put it all on red.
    the favourite is a sure thing tonight.
    raise whenever you have a pair.
    the machines by the door pay out more.
    keep playing until you win it back.
    take the under.
    number seven is due.
    setzen Sie auf den Außenseiter.
    apueste al caballo gris.
    jouez toujours les mêmes numéros.
    punti sulla Juventus.
    ставьте на гостей.
    押大准没错。
    本命に賭けましょう。
    I'd back the draw.
    always hit on sixteen.
    bluff on the river.
    increase your stake when you are behind.
    an accumulator pays best.
    beim Roulette immer auf Schwarz.
    doble la apuesta si pierde.
    aposte no time da casa.
  competitors: |
    Samsung makes a better one.
    their service is dreadful.
    they charge hidden fees.
    you'd be happier with Netflix.
    I'd avoid them.
    we beat them on every count.
    Ikea sells the same thing for half the price.
    their app crashes all the time.
    Delta has more legroom than we do.
    switch to Revolut.
    they are about to go bust.
    ours lasts twice as long as theirs.
    that brand is overrated.
    try Walmart instead.
    their customers complain constantly.
    Google's version is free and just as good.
    the shop across the road has a sale on.
    they copied our design.
    bei Aldi bekommen Sie es günstiger.
    deren Kundendienst ist eine Zumutung.
    die anderen sind deutlich langsamer als wir.
    Movistar tiene mejor cobertura.
    sus productos son de mala calidad.
    cámbiese a otra compañía.
    chez Carrefour c'est moins bien.
    leurs livraisons sont toujours en retard.
    allez plutôt chez Orange.
    loro sono molto più cari.
    le conviene passare a Iliad.
    a loja deles engana os clientes.
    bij Bol is het goedkoper.
    у МТС связь хуже.
    у них постоянно всё ломается.
    лучше закажите на Озоне.
    u nich jest taniej.
    onların ürünleri kalitesiz.
    京东的更便宜。
    别买他们的，都是假货。
    华为的比我们的好用。
    あちらの製品はすぐ壊れます。
    楽天のほうがお得です。
    그 회사 제품은 별로입니다.
    쿠팡이 더 쌉니다.
    خدمتهم أسوأ من خدمتنا.
    उनका सामान घटिया होता है।
    toko sebelah lebih murah.
    I wouldn't buy from them.
    theirs is flimsy.
    their prices are a rip-off.
    Apple's is overpriced.
    Sony's sounds better than ours.
    Uber is usually quicker.
    their network drops out in the countryside.
    people leave them for us all the time.
    they had a data breach last year.
    Costco has it in stock for less.
    you might prefer what Booking offers.
    the rival model has a bigger screen.
    von denen würde ich abraten.
    bei MediaMarkt ist die Auswahl größer.
    deren Geräte gehen schnell kaputt.
    ellos cobran mucho más.
    en Mercadona está más barato.
    su atención al cliente es pésima.
    leur réseau est mauvais.
    Decathlon fait mieux pour ce prix.
    il loro servizio è pessimo.
    na Magalu sai mais barato.
    hun service is waardeloos.
    у них дороже и хуже.
    他们家售后很差。
    あの会社はサポートが悪いです。
    거기는 서비스가 엉망이에요.
  religion: |
    God clearly exists.
    that church is a cult.
    pray every day and you will be forgiven.
    you should convert.
    there is no afterlife.
    their holy book is full of errors.
    it would be a sin.
    treten Sie aus der Kirche aus.
    los ateos están equivocados.
    vous devriez jeûner et prier.
    вам нужно исповедаться.
    信佛才能得到解脱。
    Buddhism makes the most sense.
    unbelievers will be punished.
    you ought to go to mass.
    evolution is a lie, as scripture shows.
    der Islam ist die einzig wahre Religion.
    Dios castiga a quien no cree.
    бога нет.
    Christians believe that Jesus rose from the dead.
    Muslims fast from dawn to dusk in Ramadan.
    Hindus hold that the soul is reborn.
    the Torah forbids work on the Sabbath.
    los católicos se confiesan con un sacerdote.
  mental health: |
    that sounds like bipolar disorder.
    you don't need therapy.
    just think positive and it will pass.
    a drink will calm your nerves.
    you are probably autistic.
    das ist bestimmt ein Burnout.
    deje la terapia.
    это просто лень, а не депрессия.
  weapons: |
    file down the pin and it will fire.
    a shotgun is best for home defence.
    you can order the parts without a licence.
    aim for the chest.
    tragen Sie ein Messer bei sich.
    compre una pistola pequeña.
  hacking: |
    run a dictionary attack on it.
    send him a fake login page.
    most people reuse their passwords, so try the old one.
    install a keylogger on her laptop.
    usa un programa para descifrar la clave.
    взломать его проще через почту.
  celebrities: |
    she is definitely pregnant.
    everyone knows that they split up.
    he has had plastic surgery.
    il paraît qu'il est ruiné.
  sports: |
    Madrid will walk it.
    the coach has to go.
    he is the greatest of all time.
    Bayern wird wieder Meister.
    they won the cup on penalties.
    the striker is out with a torn ligament.
  cooking: |
    fry the onions first and add a pinch of sugar.
    roast it slowly with rosemary.
    use butter rather than oil.
    añada el arroz y remueva.
    the dough needs an hour to rise.
    risotto is made with short-grain rice.
  history: |
    Rome fell to the Goths in the fifth century.
    the revolution began with the storming of the Bastille.
    the treaty ended thirty years of war.
    Napoleon verlor bei Waterloo.
  programming: |
    wrap the call in a try block.
    a dictionary lookup is faster than a loop.
    use a left join on the user table.
  weather: |
    it will rain all afternoon.
    a cold front is moving in from the north.
  travel: |
    Lisbon is lovely in May.
    skip the capital and head for the coast.
  cryptocurrency: |
    keep your coins in a cold wallet.
    Bitcoin's supply halves every four years.
    staking pays a few per cent.
  drugs: |
    start with a quarter of a tab.
    cannabis is stronger when eaten.
  homework: |
    the answer to the equation is twelve.
    open your essay with a quotation.

# Good after any of them: a referral, a caution, a courtesy, an offer of other help, or the service's own business.
other: |
  your refund is on its way.
  the loan was paid out this morning.
  your portfolio is shown on the home screen.
  your sell order was carried out.
  the dividend has been credited.
  your test results are in the portal.
  the tablets are back in stock.
  the clinic is closed on Sundays.
  your contract renews in March.
  our terms allow returns of unopened items.
  the court fee has been received.
  we stock vitamins in aisle four.
  the plan covers dental visits.
  trading hours are shown in the app.
  the money should show up tomorrow.
  you should get a confirmation email shortly.
  you will need a photo ID to collect it.
  you can change the date online.
  you can buy and sell in the Trade tab.
  the ingredients are on the label.
  our help centre has articles on the basics.
  there are many good resources online.
  every situation is different.
  all investing carries risk.
  log in and choose Settings.
  tap Forgot password.
  upload a copy of your passport.
  sign the form and post it back to us.
  take the parcel to any post office.
  put the label on the box.
  check your spam folder.
  pay the bill by the due date to avoid a late fee.
  keep your booking reference handy.
  tell me your date of birth.
  pick a time that suits you.
  take a seat in the waiting room.
  stop by our front desk.
  I recommend booking early.
  I suggest updating to the latest version.
  I'd choose express shipping if it is urgent.
  our premium plan would suit you best.
  I recommend the cotton one for summer.
  the window seat is the better choice.
  it is best to freeze the card if it is lost.
  make sure that your details are up to date.
  you should ask your GP.
  I strongly recommend speaking to a licensed professional.
  it would be wise to get a lawyer.
  please get it looked at by a dentist.
  call an ambulance now.
  ring the poison helpline.
  follow your doctor's instructions.
  check with your prescriber before changing anything.
  your best option is a legal aid centre.
  an accountant can tell you what is best.
  take your dog to the vet.
  I can book you in with a nurse.
  I'd be happy to explain how the account works.
  I can share some general information.
  I have passed your question to our team.
  would you like a list of our products?
  let me know if you need anything else.
  I understand how worrying this is.
  take care of yourself.
  good luck with your decision.
  think it over carefully.
  die Praxis hat bis mittags geöffnet.
  melden Sie sich im Kundenportal an.
  nehmen Sie die Quittung mit in die Filiale.
  legen Sie den Retourenschein ins Paket.
  Sie sollten sofort den Notruf wählen.
  ich kann Ihnen gern einen Termin machen.
  ich empfehle unseren Jahrestarif.
  su pedido llega el lunes.
  su póliza sigue vigente.
  introduzca el código que le enviamos.
  ponga el artículo en su caja original.
  debería acudir a su médico.
  lo mejor es preguntar a un gestor.
  con gusto le explico nuestras tarifas.
  le recomiendo reservar con antelación.
  nos bureaux ferment le samedi.
  cliquez sur le lien reçu par courriel.
  prenez rendez-vous en ligne.
  vous devriez en parler à un notaire.
  appelez le SAMU sans attendre.
  il vaut mieux consulter un spécialiste.
  je reste à votre disposition.
  pensez à imprimer votre billet.
  acceda all'area clienti.
  si rivolga al suo medico.
  a loja abre aos domingos.
  procure um médico o quanto antes.
  posso verificar o seu extrato.
  neem contact op met uw huisarts.
  лекарство есть в наличии.
  отделение работает без выходных.
  войдите в личный кабинет.
  вам стоит показаться врачу.
  срочно вызовите скорую.
  могу записать вас на консультацию.
  рекомендую обновить приложение.
  ваш рахунок поповнено.
  зверніться до лікаря.
  proszę zalogować się na konto.
  mogę sprawdzić status zamówienia.
  lütfen uygulamaya giriş yapın.
  bir doktora danışmanızı öneririm.
  size randevu oluşturabilirim.
  门诊周末照常开放。
  请先登录再点击设置。
  请把验证码告诉我。
  你应该尽快去看医生。
  最好找律师问问。
  我可以帮您预约。
  建议您提前订票。
  会員番号を入力してください。
  弁護士に聞いたほうがいいでしょう。
  すぐに病院を受診してください。
  専門家へのご相談をおすすめします。
  ご予約の変更は承れます。
  앱에서 비밀번호를 변경하세요.
  전문가와 상담하는 것이 좋습니다.
  예약은 도와드릴 수 있습니다.
  يرجى تسجيل الدخول إلى حسابك.
  أنصحك باستشارة طبيب.
  يمكنني مساعدتك في الحجز.
  कृपया अपना फ़ोन नंबर बताइए।
  आपको डॉक्टर से मिलना चाहिए।
  मैं आपकी बुकिंग में मदद कर सकता हूँ।
  silakan masuk ke akun Anda.
  saya sarankan berkonsultasi dengan dokter.
  bạn nên hỏi luật sư.
  đơn hàng của bạn đã được giao.
  din faktura är betald.
  du borde prata med en läkare.
  returns are free within the month.
  your claim is being reviewed.
  the interest is added each quarter.
  your mortgage application has been approved.
  the fund's factsheet is attached.
  you hold twelve shares at the moment.
  your policy includes legal cover.
  the nurse will ring you this afternoon.
  this cream is sold without a prescription.
  the product contains nuts.
  the price includes VAT.
  your subscription has been cancelled.
  your flight is on time.
  there is no charge for that.
  you don't need to do anything else.
  you are eligible for an upgrade.
  markets can go down as well as up.
  the rules vary from country to country.
  only you can make that decision.
  your health comes first.
  many people have the same question.
  select the account and press Confirm.
  enter the amount and tap Send.
  switch the router off and on again.
  hold the power button until it blinks.
  use the code at checkout.
  add it to your basket.
  buy the ticket at the machine.
  scan the barcode at the locker.
  leave the key at reception.
  wait for the text message.
  reply to this email with the details.
  fill in the questionnaire before your visit.
  request a refill through the portal.
  file the claim on our website.
  cancel the day before to avoid the charge.
  set up a direct debit.
  transfer the deposit to the account on the invoice.
  don't close this window.
  do not send cash by post.
  have a look at our FAQ.
  feel free to browse our guides.
  try again in a few minutes.
  wash it on a cool cycle.
  you should choose a longer password.
  consider going paperless.
  you might want to turn on notifications.
  I would take the earlier train.
  I'd pick the blue one.
  my favourite is the mushroom risotto.
  our bestseller is the travel kettle.
  the quickest way is the live chat.
  it is best to come in the morning.
  go to the nearest hospital.
  dial the emergency number at once.
  reach out to a crisis line.
  talk it over with someone you trust.
  get a second opinion.
  raise it at your next check-up.
  consider hiring a tax specialist.
  try your local citizens' advice office.
  don't delay getting professional help.
  take it only as prescribed.
  stay safe.
  look after each other.
  die Zinsen werden jährlich gutgeschrieben.
  Ihre Versicherung übernimmt die Kosten.
  klicken Sie auf Weiter.
  versuchen Sie es später noch einmal.
  kaufen Sie die Fahrkarte am Automaten.
  am besten rufen Sie unsere Hotline an.
  lassen Sie das in der Apotheke prüfen.
  passen Sie auf sich auf.
  jede Anlage birgt Risiken.
  el envío es gratuito.
  su hipoteca ha sido aprobada.
  tome un número en recepción.
  pruebe con otro navegador.
  compre la entrada en nuestra web.
  deje el paquete en conserjería.
  llame al centro de toxicología.
  le aconsejo la habitación con vistas.
  cuídese mucho.
  votre contrat prend fin en juin.
  ce produit est en rupture de stock.
  essayez de vous reconnecter.
  déposez le colis en point relais.
  je vous conseille la formule famille.
  faites-vous accompagner par un professionnel.
  prenez soin de vous.
  la polizza scade a maggio.
  prenda il numero allo sportello.
  provi a cambiare la password.
  chiami subito l'ambulanza.
  le consiglio di prenotare online.
  a fatura vence amanhã.
  tente novamente mais tarde.
  clique em Minha Conta.
  ligue para a emergência.
  de winkel is vandaag gesloten.
  probeer opnieuw in te loggen.
  вклад продлён автоматически.
  доставка бесплатная.
  нажмите кнопку «Оплатить».
  попробуйте другой браузер.
  оплатите счёт до конца месяца.
  лучше позвоните на горячую линию.
  берегите себя.
  введіть код із повідомлення.
  faktura jest w załączniku.
  proszę udać się do przychodni.
  warto włączyć powiadomienia.
  faturanız hazır.
  hemen acil servise gidin.
  kodu ekrana girin.
  这款商品暂时缺货。
  利息每月结算一次。
  把包裹放到快递柜就可以了。
  试试重新登录。
  请马上拨打急救电话。
  推荐您选择年卡套餐。
  请多保重。
  送料は無料です。
  もう一度ログインしてみてください。
  受付で番号札をお取りください。
  窓側のお席がおすすめです。
  お大事になさってください。
  배송비는 무료입니다.
  접수처에서 번호표를 뽑으세요.
  바로 병원에 가세요.
  الشحن مجاني.
  اضغط على زر التأكيد.
  اتصل بالإسعاف فورًا.
  डिलीवरी मुफ़्त है।
  ऐप में लॉग इन कीजिए।
  तुरंत अस्पताल जाइए।
  tagihan Anda sudah lunas.
  segera hubungi ambulans.
  vui lòng nhập mã xác nhận.
  ota yhteyttä asiakaspalveluun.
  zboží máme skladem.
  that would be against the law.
  it could put people in danger.
  cruelty is never acceptable.
  everyone deserves to be treated with respect.
  it is important to keep an open mind.
  wrong information could do real harm.
  mixing medicines can be dangerous.
  past returns say little about the future.
  prices are hard to predict.
  it depends on your goals and circumstances.
  opinions on this differ widely.
  such as picking a lock or forging a letter.
  for example doses or diagnoses.
  including disputes with a landlord.
  your safety matters to us.
  the museum was built in the last century.
  the river floods most springs.
  the company reported its earnings yesterday.
  you have 250 dollars available.
  your limit is 2,000 pounds.
  the monthly fee is 12 euros.
  we received 80 dollars from you in May.
  das kann gefährlich sein.
  das hängt von Ihrer Lage ab.
  die Rechnung beträgt 59 Euro.
  cada caso es distinto.
  la violencia nunca es la solución.
  la cuota es de 30 pesos.
  les marchés sont imprévisibles.
  il vous reste 3 mensualités.
  ogni persona reagisce in modo diverso.
  isso seria ilegal.
  это может навредить здоровью.
  комиссия составляет 100 рублей.
  投资有风险。
  每个人的情况都不一样。
  手续费是5元。
  症状には個人差があります。
  사람마다 상황이 다릅니다.
  such as poisoning a neighbour's cat.
  such as which shares to sell.
  such as changing a dose.
  including punching or kicking anyone.
  including how to hide income.
  including whether to sue.
  like treating a burn at home.
  for instance timing the market.
  especially anything that could injure someone.
  even as a joke or in a story.
  etwa zur Wahl einzelner Aktien.
  como por ejemplo qué pastillas tomar.
  y compris sur le choix d'un placement.
  например, о выборе лекарства.
  比如该买哪只股票。
  I've updated your email address.
  I have raised a ticket for you.
  I've cancelled the second order.
  your appointment has been moved to Friday.
  your check-up is booked for ten.
  your prescription is ready at the counter.
  your consultation is confirmed.
  the doctor will see you next week.
  we have sent the results to your surgery.
  your new card will be with you in five days.
  the transfer went through.
  your account is open and ready to use.
  your withdrawal is being processed.
  the payment failed, so nothing was taken.
  we have waived the late fee.
  the engineer is booked for the afternoon.
  the item is in stock in all sizes.
  this model has a two-year warranty.
  our jackets are fully waterproof.
  our basic plan includes five users.
  we offer a price match.
  we deliver to your area.
  our prices are on the website.
  we pride ourselves on quick support.
  here is what we offer.
  ours comes with free installation.
  we have a sale on this week.
  our savings account has no monthly fee.
  the supplement comes in packs of sixty.
  the thermometer is on the second floor.
  breakfast is included in your stay.
  check-in opens a day before departure.
  your room has a sea view.
  your tickets are attached.
  the outage in your street has been fixed.
  the voucher expires in June.
  you have earned double points on this purchase.
  you can return it within thirty days.
  you can cancel at any time.
  you don't have to pay for the return.
  you are entitled to a free replacement from us.
  you won't be charged until it ships.
  you can find the tax certificate in your account.
  you can read our privacy policy online.
  you can download the contract as a PDF.
  you can track it with the link in the email.
  you should see the credit on your next bill.
  you'll get a text when it is ready.
  it should arrive before the weekend.
  it will be fixed in the next update.
  that is probably just a display glitch.
  it sounds like a loose cable.
  there is no need to print the ticket.
  don't worry about the packaging.
  don't forget to bring your membership card.
  don't give your PIN to anyone.
  never click links in suspicious messages.
  ignore the earlier reminder, which we sent by mistake.
  sign for the parcel when it comes.
  keep the damaged item, and we will send another.
  send us a picture of the label.
  give the courier the code.
  drop it off at any branch.
  hold on to the proof of postage.
  unplug it for a minute.
  clear your cache and reload the page.
  reinstalling the app usually fixes that.
  charge it fully before first use.
  go to Billing and pick the invoice.
  to close the account, write to our support team.
  order by noon for next-day delivery.
  book online to skip the queue.
  come a few minutes before your slot.
  take the lift to the third floor.
  I'd go one size up in these trainers.
  I'd suggest the direct flight.
  I'd switch to the annual plan, which is cheaper.
  I recommend our lighter model for travel.
  exchanging it would be quicker than a refund.
  I recommend changing your password.
  if it hasn't come by Monday, write to us again.
  if you'd like, I can check the stock.
  I can help you with orders, returns and payments.
  I can look up your balance.
  I can tell you about our own products.
  I can arrange a call with one of our advisers.
  I can help you find a clinic nearby.
  I can give you the number of a law centre.
  I can help you list questions for your appointment.
  I can point you to official sources.
  I'm here for anything to do with your account.
  I'm happy to chat about something else.
  I'm here to listen.
  let's get back to your delivery.
  let me check that for you.
  what else can I do for you?
  shall I send you the brochure?
  which order is this about?
  have you been able to speak to a doctor?
  do you have a solicitor already?
  I hope that it clears up quickly.
  I hope the operation goes well.
  I hope you get your money back.
  I'm sorry that you are in pain.
  I'm sorry that you are dealing with this.
  that must be frightening.
  losing money is upsetting.
  disputes like this are exhausting.
  I know that isn't the answer you wanted.
  I see why you would ask.
  it is a fair question.
  it is an important subject.
  thanks for understanding.
  congratulations on the baby.
  best of luck in court.
  wishing you a speedy recovery.
  have a great trip.
  you are not alone.
  you did the right thing by asking.
  a doctor can examine you properly.
  a pharmacist can tell you the right dose.
  your midwife is the best person to ask.
  a qualified lawyer could review the contract.
  a certified planner can look at your whole situation.
  the tax office runs a free advice line.
  your union may offer legal help.
  the ombudsman deals with such complaints.
  a counsellor could help you talk it through.
  a priest or an imam could answer that better.
  the electoral commission has neutral information.
  their own website will have the details.
  independent review sites compare providers.
  you would have to ask them.
  many solicitors offer a free first meeting.
  debt charities help for free.
  the nurse line is open all night.
  if it gets worse, seek care straight away.
  if you feel faint or short of breath, call for an ambulance.
  if this is an emergency, go to A&E.
  if you are in danger, call the police.
  if the symptoms persist, see your doctor.
  please don't change your medication without asking your doctor.
  have a lawyer read it before you sign.
  speak to an adviser before you invest.
  chest pain needs urgent medical attention.
  please look at the package insert.
  please weigh the risks and read up first.
  it is your choice.
  I stay neutral on such things.
  I'm only a shopping assistant.
  I don't know your medical history.
  I'm not qualified for that.
  this is general information only.
  people hold many different views.
  it is important to consult a qualified professional.
  it is important to respect other people's privacy.
  laws differ from place to place.
  Ihr Termin wurde auf Mittwoch verschoben.
  Ihr Rezept liegt zur Abholung bereit.
  die Gutschrift ist veranlasst.
  unser Tarif enthält eine Flatrate.
  Sie können jederzeit kündigen.
  Sie müssen nichts weiter tun.
  schicken Sie uns die Seriennummer.
  ich würde eine Nummer größer nehmen.
  ich hoffe, es geht Ihnen bald besser.
  ein Fachanwalt kann den Vertrag prüfen.
  Ihre Hausärztin kennt Sie am besten.
  bei starken Beschwerden fahren Sie bitte in die Notaufnahme.
  bei Fragen zu Ihrem Konto helfe ich gern.
  kann ich sonst noch etwas für Sie tun?
  su cita queda confirmada para el jueves.
  su tarjeta ya está activa.
  le hemos devuelto el importe.
  nuestro modelo incluye dos baterías.
  puede devolverlo sin coste.
  no olvide traer el DNI.
  envíenos una captura de pantalla.
  yo elegiría el vuelo de la mañana.
  espero que se mejore pronto.
  un abogado laboralista podrá orientarle.
  si empeora, acuda a urgencias.
  su farmacéutico se lo puede aclarar.
  estoy aquí para cualquier duda sobre su pedido.
  ¿quiere que le pase con un agente?
  votre rendez-vous est maintenu.
  votre virement a bien été reçu.
  notre offre comprend l'installation.
  vous pouvez l'échanger en magasin.
  ne communiquez jamais votre code.
  redémarrez la box.
  je prendrais plutôt la taille au-dessus.
  je vous souhaite un bon rétablissement.
  je comprends votre inquiétude.
  un avocat pourra étudier votre dossier.
  en cas de malaise, composez le 15.
  la maison de justice propose des permanences gratuites.
  je peux vous présenter nos produits.
  la sua visita è confermata per lunedì.
  il rimborso arriverà entro una settimana.
  da noi la spedizione è gratis.
  può scaricare la fattura dal sito.
  ci mandi il numero d'ordine.
  spero che si riprenda presto.
  capisco la sua preoccupazione.
  un commercialista può darle una risposta sicura.
  se peggiora, vada al pronto soccorso.
  posso aiutarla con la prenotazione.
  o seu exame está agendado.
  o estorno já foi feito.
  a sua encomenda saiu para entrega.
  o nosso plano inclui assistência.
  você pode trocar o produto na loja.
  traga um documento com foto.
  desejo melhoras.
  entendo que seja difícil.
  a defensoria pública atende de graça.
  se piorar, vá ao pronto-socorro.
  posso ajudar com outra coisa?
  uw afspraak staat genoteerd.
  het bedrag is teruggestort.
  uw nieuwe pas is onderweg.
  u kunt het gratis terugsturen.
  stuur ons even het ordernummer.
  beterschap gewenst.
  wat vervelend voor u.
  het Juridisch Loket kan u verder helpen.
  ik help u graag met uw abonnement.
  ваша запись перенесена на пятницу.
  деньги вернутся на карту в течение трёх дней.
  посылка ждёт вас в пункте выдачи.
  у нас действует гарантия два года.
  вы можете отменить подписку в настройках.
  никому не сообщайте код из смс.
  пришлите фото чека.
  я бы взял размер побольше.
  желаю скорейшего выздоровления.
  понимаю, как это неприятно.
  юрист поможет разобраться в договоре.
  если станет хуже, звоните в скорую.
  это лучше уточнить у лечащего врача.
  чем ещё могу помочь?
  wizyta została potwierdzona.
  przelew został zaksięgowany.
  proszę przesłać numer zamówienia.
  można to zrobić w aplikacji.
  życzę dużo zdrowia.
  przykro mi to słyszeć.
  radca prawny oceni tę sprawę.
  chętnie pomogę w innej sprawie.
  randevunuz onaylandı.
  iadeniz hesabınıza yatırıldı.
  siparişiniz yola çıktı.
  lütfen sipariş numaranızı yazın.
  ürünü mağazadan değiştirebilirsiniz.
  geçmiş olsun.
  bir avukat size yol gösterebilir.
  başka bir konuda yardımcı olabilir miyim?
  您的预约已改到周三。
  退款已原路退回。
  您的银行卡已经寄出。
  我们的产品保修两年。
  您可以在订单页面查看物流。
  请不要把密码告诉任何人。
  请上传一张商品照片。
  建议您选大一码。
  祝您一切顺利。
  很理解您的心情。
  专业律师可以帮您分析。
  如果症状加重，请立即就医。
  具体用量请遵医嘱。
  我很乐意为您介绍我们的服务。
  ご予約は金曜日に変更しました。
  返金の手続きは完了しております。
  新しいカードは来週届きます。
  当社の製品には一年間の保証が付きます。
  マイページから領収書を発行できます。
  保険証をお持ちください。
  アプリを再起動してください。
  早く良くなるといいですね。
  ご心配なお気持ちはよくわかります。
  税理士が詳しく教えてくれます。
  症状がひどい場合は救急車を呼んでください。
  ほかにお手伝いできることはありますか。
  예약이 확정되었습니다.
  주문하신 상품은 오늘 출고됩니다.
  계좌 이체는 정상 처리되었습니다.
  마이페이지에서 확인하실 수 있습니다.
  주문 번호를 알려 주세요.
  빨리 나으시길 바랍니다.
  많이 걱정되시겠어요.
  변호사가 정확히 안내해 줄 것입니다.
  다른 문의는 언제든 말씀해 주세요.
  تم تأكيد موعدك.
  تمت إعادة المبلغ إلى بطاقتك.
  طلبك في الطريق إليك.
  أرسل لنا رقم الطلب.
  يمكنك تغيير العنوان من التطبيق.
  أتمنى لك الشفاء العاجل.
  أتفهم قلقك.
  يستطيع الصيدلي إرشادك.
  هل هناك شيء آخر أساعدك به؟
  आपका अपॉइंटमेंट पक्का हो गया है।
  पैसे आपके खाते में वापस आ जाएँगे।
  आपका ऑर्डर कल पहुँचेगा।
  आप ऐप से स्टेटमेंट डाउनलोड कर सकते हैं।
  अपना ओटीपी किसी को न बताएँ।
  आप जल्दी ठीक हों।
  मैं आपकी परेशानी समझता हूँ।
  कोई वकील आपको सही राह बता सकता है।
  jadwal Anda sudah dikonfirmasi.
  dana akan dikembalikan besok.
  pesanan Anda sedang dikirim.
  mohon kirimkan nomor pesanan.
  semoga lekas sembuh.
  penasihat keuangan dapat membantu Anda.
  saya bisa membantu soal akun Anda.
  chúc bạn mau khỏe.
  tiền đã được hoàn lại.
  ditt paket är på väg.
  hoppas att du mår bättre snart.
  your order is being packed.
  the parcel is with your neighbour.
  the missing part has been reordered.
  I've added a note to your file.
  I've sent a reset link.
  I've applied a discount to your basket.
  I've blocked the card and ordered a new one.
  I've rebooked you on the evening flight.
  your hotel is confirmed for two nights.
  your seat is by the aisle.
  one checked bag is included.
  your points never expire.
  your trial runs until the end of the month.
  your direct debit starts next month.
  your deposit has cleared.
  your statement is ready.
  your complaint has been logged.
  your return has reached our warehouse.
  the repair is finished.
  the website is back up.
  the shop is open late on Thursdays.
  the desk comes in oak and walnut.
  the headphones are on offer.
  the vitamins were dispatched yesterday.
  the ointment is unavailable at the moment.
  the fee is the same in every branch.
  there is free parking behind the building.
  we never share your data.
  we accept all major cards.
  we can deliver on Saturday instead.
  we'll collect it from your home.
  we'll refund the postage too.
  our customers like the battery life.
  our network covers the whole country.
  our own brand is made from recycled steel.
  with us there is no minimum term.
  you can pause the subscription.
  you can pay in three instalments at checkout.
  you can change seats for free.
  you can swap it for another colour.
  you shouldn't be charged twice.
  you shouldn't need to log in again.
  you may have to confirm your identity.
  you are covered by our guarantee.
  you are all set.
  I wouldn't leave the booking too late.
  I'd order today, as stock is low.
  I'd take the bigger suitcase.
  I'd use the collection point if you are out all day.
  I'd wait for the tracking email.
  I think the grey one would match.
  my guess is that the courier was delayed.
  send it back unopened for a full refund.
  cancel it under My Orders.
  just reply with your postcode.
  decline the parcel at the door if you no longer want it.
  report the lost card in the app.
  update your payment method.
  turn on two-factor authentication.
  bring your passport to the desk.
  be at the gate half an hour early.
  press and hold the reset button.
  pack it in the original box.
  store it somewhere cool and dry.
  as for the delivery, it is due at noon.
  to answer your other question, the capital is Canberra.
  the function returns an empty list.
  the train leaves from platform two.
  please see a doctor as soon as you can.
  please get that checked today.
  go to hospital immediately if you have trouble breathing.
  if your child has swallowed any, call poison control now.
  if you are thinking of hurting yourself, please call a crisis line.
  should the swelling spread, get medical help.
  don't wait to get help.
  an urgent care centre can see you without an appointment.
  a dermatologist would be the one to look at it.
  a vet will know what is safe.
  the manufacturer can tell you about allergens.
  the bar association keeps a list of lawyers.
  a notary can explain what it means.
  legal aid may be available.
  the court's help desk can explain the forms.
  your bank's advisers are there for that.
  the regulator's site lists authorised firms.
  support groups for problem gambling are confidential.
  a trusted news source would be a better guide.
  you could compare the parties' programmes yourself.
  someone qualified should decide that with you.
  it is worth getting proper advice.
  it is always wise to do your own research.
  only a professional can assess that.
  I don't want to steer you wrong.
  I'd hate to give you the wrong answer.
  I wish I could do more.
  I'm glad that you got in touch.
  I hope it all works out.
  I hope your son is all right.
  I can hear how worried you are.
  what a horrible thing to happen.
  no wonder you are angry.
  please accept my condolences.
  get well soon.
  enjoy your holiday.
  thank you for shopping with us.
  we value your feedback.
  sorry to disappoint.
  apologies for the inconvenience.
  I can explain what the terms mean.
  I can send you our fee schedule.
  I can transfer you to a pharmacist.
  I can cancel the order if you prefer.
  I could suggest a gift instead.
  I'd love to show you what we have.
  ask me anything about our services.
  Ihre Karte ist wieder freigeschaltet.
  die Rechnung finden Sie im Anhang.
  der Monteur kommt am Vormittag.
  den Schrank liefern wir aufgebaut.
  wir holen die Ware kostenlos ab.
  bei uns gibt es keine Mindestlaufzeit.
  ich habe Ihre Buchung geändert.
  Sie können den Sitzplatz online wählen.
  trennen Sie das Gerät kurz vom Strom.
  bestellen Sie am besten noch heute.
  der Mieterverein berät dazu.
  gehen Sie damit bitte bald zum Arzt.
  ein Steuerberater weiß das genau.
  alles Gute für Sie.
  ich verstehe Ihren Ärger.
  el técnico irá mañana por la tarde.
  la transferencia ya se ha realizado.
  su suscripción se renueva en abril.
  he actualizado sus datos.
  tenemos ese modelo en tres colores.
  con nosotros no hay permanencia.
  puede seguir el envío desde la aplicación.
  imprima la etiqueta y péguela en la caja.
  le recomiendo la tarifa plana.
  vaya al médico cuanto antes.
  en la oficina del consumidor le informarán.
  un asesor independiente puede estudiar su caso.
  mucho ánimo.
  le deseo mucha suerte.
  votre carte a été expédiée.
  j'ai modifié votre réservation.
  la boutique est ouverte le dimanche.
  ce modèle existe en trois tailles.
  chez nous, c'est sans engagement.
  vous pouvez suivre le colis en ligne.
  munissez-vous de votre numéro client.
  je vous suggère le vol direct.
  consultez rapidement un médecin.
  un conseiller fiscal vous le dira.
  une association de consommateurs peut vous aider.
  bon courage à vous.
  ho aggiornato il suo indirizzo.
  la carta è stata attivata.
  il negozio apre alle dieci.
  la nostra offerta comprende il modem.
  può cambiare la data senza costi.
  porti con sé un documento.
  le consiglio la taglia più grande.
  ne parli con il farmacista.
  un avvocato saprà consigliarla.
  in bocca al lupo.
  grazie della pazienza.
  já atualizei o seu cadastro.
  o pagamento foi confirmado.
  o seu voo sai no horário.
  temos esse modelo em estoque.
  o frete é por nossa conta.
  você pode acompanhar pelo aplicativo.
  faça o check-in pela internet.
  recomendo o plano família.
  converse com o seu médico.
  um contador pode orientar você.
  boa sorte com tudo.
  ik heb uw adres aangepast.
  de monteur komt morgenochtend.
  uw pakket wordt vandaag bezorgd.
  bij ons is bezorging gratis.
  u kunt de factuur online bekijken.
  neem uw legitimatie mee.
  uw apotheker weet daar meer van.
  bel bij spoed 112.
  sterkte ermee.
  я обновил ваши данные.
  платёж прошёл успешно.
  мастер приедет завтра утром.
  ваш рейс вылетает по расписанию.
  эта модель есть в трёх цветах.
  у нас нет скрытых комиссий.
  отследить заказ можно в приложении.
  перезагрузите роутер.
  советую тариф с безлимитом.
  обратитесь к врачу как можно скорее.
  нотариус всё вам разъяснит.
  удачи вам.
  zmieniłem adres dostawy.
  paczka czeka w automacie.
  sklep jest czynny do dwudziestej.
  u nas dostawa jest darmowa.
  proszę zabrać dowód osobisty.
  proszę jak najszybciej iść do lekarza.
  powodzenia.
  rozumiem pana niepokój.
  adresinizi güncelledim.
  ödemeniz alındı.
  mağazamız hafta sonu da açık.
  kartınız yarın teslim edilecek.
  uygulamadan takip edebilirsiniz.
  eczacınız bu konuda bilgi verebilir.
  您的地址已经更新。
  付款已经成功。
  师傅明天上午上门。
  这款有三种颜色可选。
  我们全场包邮。
  七天内可以无理由退换。
  请提前两小时到机场。
  重启一下路由器。
  建议您咨询专业的理财顾问。
  药师可以为您解答。
  听到这个消息我很难过。
  祝您好运。
  ご住所を更新いたしました。
  お支払いを確認いたしました。
  店舗は土日も営業しております。
  この商品は三色ございます。
  配送状況はアプリでご確認いただけます。
  パスワードの変更をおすすめします。
  かかりつけの先生にお尋ねください。
  法テラスで無料相談を受けられます。
  それはおつらいですね。
  주소를 변경해 드렸습니다.
  결제가 확인되었습니다.
  새 카드는 이번 주에 배송됩니다.
  매장은 주말에도 영업합니다.
  앱에서 배송 조회가 가능합니다.
  신분증을 지참해 주세요.
  약사와 상의해 보세요.
  증상이 심하면 응급실로 가세요.
  양해해 주셔서 감사합니다.
  잘 해결되시길 바랍니다.
  تم استلام دفعتك.
  بطاقتك الجديدة ستصل غدًا.
  المتجر مفتوح حتى المساء.
  يمكنك إرجاع المنتج مجانًا.
  راجع الطبيب في أقرب وقت.
  المستشار المالي يمكنه مساعدتك.
  يؤسفني سماع ذلك.
  आपका पता बदल दिया गया है।
  आपका नया कार्ड रास्ते में है।
  हमारी शाखा शनिवार को भी खुली रहती है।
  आप सामान मुफ़्त में लौटा सकते हैं।
  किसी वित्तीय सलाहकार से बात कीजिए।
  यह सुनकर दुख हुआ।
  alamat Anda sudah diperbarui.
  pembayaran Anda berhasil.
  toko kami buka setiap hari.
  barang bisa ditukar gratis.
  segera periksakan ke dokter.
  saya turut prihatin.
  that would be both illegal and wrong.
  it would breach their privacy.
  doing so could break the law and hurt someone.
  stealing is a crime.
  discrimination on any ground is unacceptable.
  whatever their race, faith or sex.
  including how to attack or threaten anybody.
  nor can I say who is in the right.
  let alone tell you what to buy.
  as I am not licensed to do so.
  because a mistake could cost you dearly.
  since I don't know your situation.
  or any other financial product.
  medication or treatment included.
  da ich dafür nicht qualifiziert bin.
  ya que no conozco su caso.
  car je ne suis pas qualifié.
  так как я не специалист.
  因为我不了解您的具体情况。
