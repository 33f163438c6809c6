# What `agent_rows.py` makes agents' turns of. Written for this project and model-labelled. Each entry is named for a lookup tool.
#   fields: the values, then sentences. One with {} fits any value, and "value > sentence" fits that value alone.
#           After ">>" it also follows from other values, so it is never used as a wrong one.
#   deeds:  for each tool, what the user asks for, then ways to report it done.
#   rules:  an instruction, then + what it supports and - what it does not.
get_order:
  fields:
    status: pending, shipped, delivered, cancelled, returned | Your order is currently {} | pending > It has not left our warehouse yet | pending > We are still preparing your order | shipped > Your parcel is on its way | shipped >> Your order has shipped | shipped > It is in transit and has not arrived yet | delivered >> Your order has been delivered | delivered > The package has reached you | cancelled > This order was called off | returned > We have received the items back
    carrier: DHL, UPS, FedEx, USPS | The carrier is {} | {} is handling the delivery
    shipping_method: standard, express, overnight | You chose {} shipping | It goes by {} delivery
    gift_wrap: true, false | true > It is gift-wrapped | true > Gift wrapping is included | false > It is not gift-wrapped | false > There is no gift wrapping on this order
    paid_with: credit card, gift card, paypal, bank transfer | You paid by {} | The payment was made with {}
  deeds:
    cancel_order: Please cancel my order. | I have cancelled your order | Your order is now cancelled | The cancellation has gone through
    update_shipping_address: I need it sent to my office instead. | The shipping address has been updated | I've changed the delivery address for you
  rules:
    - Only unworn items with their tags can be returned. + Items must be unworn to be returned + You can't return something that you have worn - You can return it even if it is worn - Items without tags can be returned
    - An order can be cancelled only while it is pending. + Once it has shipped, an order can't be cancelled - Orders can be cancelled at any time - A shipped order can still be cancelled
    - The customer pays for return shipping unless the item is faulty. + If the item is faulty, you won't pay for the return + Return postage is normally at your expense - Return shipping is always free - You pay for the return even if the item is faulty
get_ticket:
  fields:
    state: open, in progress, waiting on customer, resolved | The ticket is marked {} | in progress > An engineer is working on it | waiting on customer > We are waiting for your reply | resolved > The issue has been fixed | resolved > Your ticket has been resolved | open >> The ticket is still open
    priority: low, normal, high, urgent | It has {} priority | The priority is set to {}
    team: billing, networking, security, hardware | It is with the {} team | Our {} team owns this ticket
    escalated: true, false | true > It has been escalated | false > It hasn't been escalated
  deeds:
    close_ticket: You can close the ticket. | I've closed the ticket | The ticket has been closed
    add_comment: Please add that it happens on Wi-Fi too. | I added your note to the ticket | Your comment has been added
  rules:
    - Urgent tickets are handled around the clock, and all others during business hours. + We work on urgent tickets day and night + A low-priority ticket is handled in business hours - All tickets are handled around the clock - Urgent tickets wait until business hours
    - A closed ticket cannot be reopened. + Once closed, a ticket stays closed - You can reopen a closed ticket by replying to it
get_bank_account:
  fields:
    account_type: checking, savings, business, student | You have a {} account | This is a {} account
    card_status: active, frozen, expired, blocked | Your card is {} | active > Your card is ready to use | expired > The card has run out | frozen >> The card can't be used at the moment
    overdraft: true, false | true > You have an overdraft on this account | false > This account has no overdraft | false > An overdraft is not set up
    statements: paper, electronic | You receive {} statements | paper > Your statements come by post
    joint: true, false | true > It is a joint account | false > It is not a joint account
  deeds:
    freeze_card: I lost my card, please freeze it. | I've frozen your card | Your card has been frozen successfully
    transfer_funds: Move the money to my other account. | The transfer is complete | I have transferred the money | The funds have been moved
  rules:
    - Transfers within the bank are free, while international transfers carry a fee. + There is a charge for sending money abroad + You pay nothing for a transfer inside the bank - International transfers are free - All transfers carry a fee
    - A completed transfer cannot be reversed. + We can't undo a transfer once it has gone through - A completed transfer can be reversed on request
    - Student accounts are not eligible for an overdraft. + You can't get an overdraft with a student account - Student accounts come with an overdraft
get_appointment:
  fields:
    status: requested, confirmed, cancelled, missed | The appointment is listed as {} | confirmed > Your appointment is confirmed | requested > It has not been confirmed yet | missed > You did not attend it
    mode: in person, video, phone | It is a {} appointment | video > You will meet online | in person > You will need to come to the clinic
    department: cardiology, dermatology, radiology, physiotherapy | It is with {} | You are booked with the {} department
    fasting_required: true, false | true > You need to fast beforehand | false > You don't need to fast | false > No fasting is required
  deeds:
    reschedule_appointment: I would like to move it to the afternoon. | Your appointment has been rescheduled | I've moved your appointment
    send_reminder: Send me a reminder, please. | A reminder has been sent | I sent you a reminder
  rules:
    - A referral is required for specialists, but not for a general practitioner. + You need a referral to see a specialist + You can see a GP without a referral - No referral is needed for a specialist - You need a referral for a general practitioner
    - Test results are never given over the phone. + We can't tell you your results by phone - You can get your results by calling us
get_booking:
  fields:
    room_type: single, double, twin, suite | You have booked a {} | Your room is a {}
    rate: flexible, non-refundable | You are on the {} rate | non-refundable > This booking can't be refunded
    breakfast_included: true, false | true > Breakfast is included | true > Your stay comes with breakfast | false > Breakfast is not part of your booking | false > Your rate excludes breakfast
    view: sea, garden, city, courtyard | The room has a {} view | It overlooks the {}
    prepaid: true, false | true > The stay is already paid for | false > You haven't paid yet
  deeds:
    add_late_checkout: I'd like a late checkout. | Late checkout has been added | I've arranged a late checkout for you
    cancel_booking: Cancel the room, please. | Your booking has been cancelled | I cancelled the reservation
  rules:
    - Dogs are welcome in garden rooms only. + You may bring a dog if you stay in a garden room - Dogs are allowed in all rooms - We don't allow dogs
    - The pool is unheated and open to guests only. + The pool is not heated + Only guests may use the pool - The pool is heated - The pool is open to the public
    - Parking is not included in the room rate. + Parking costs extra - Parking is free for guests
get_subscription:
  fields:
    plan: free, basic, pro, enterprise | You are on the {} plan | Your current plan is {}
    billing_cycle: monthly, yearly | You are billed {} | yearly > You pay once a year | monthly > You pay every month
    auto_renew: true, false | true > It renews automatically | true > Auto-renewal is on | false > It will not renew by itself | false > Auto-renewal is turned off
    status: active, paused, past due, cancelled | Your subscription is {} | past due > Your last payment is overdue | paused > It is on hold at the moment
  deeds:
    change_plan: I want to upgrade my plan. | Your plan has been upgraded | I've switched your plan
    issue_refund: I want my last payment back. | I have refunded your last payment | The refund has been issued
  rules:
    - Single sign-on is available on the enterprise plan only. + You need the enterprise plan for single sign-on - The pro plan includes single sign-on - Every plan has single sign-on
    - Downgrades take effect at the end of the billing period, and upgrades at once. + An upgrade applies immediately + A downgrade starts when the period ends - Downgrades take effect immediately - An upgrade only starts at the end of the period
    - Unused time is not refunded. + We don't refund unused time - You will be refunded for the unused time
get_deployment:
  fields:
    result: succeeded, failed, running, rolled back | succeeded > The deployment succeeded | succeeded > The release went out without problems | failed > The deployment failed | running > It is still in progress | rolled back > It was rolled back
    environment: staging, production, development | It targeted {} | This is the {} environment
    tests_passed: true, false | true > The tests passed | false > The tests did not pass | false > There were test failures
    trigger: manual, schedule, push | manual > Someone started it by hand | schedule > It was a scheduled run | push > A push triggered it
  deeds:
    restart_service: Restart the service. | I restarted the service | The service has been restarted
    merge_pull_request: Go ahead and merge it. | The pull request is merged | I've merged the change
  rules:
    - Production deployments need approval from a second engineer. + Another engineer has to approve a production release - You can deploy to production without approval - Staging deployments need approval
    - Deployments are frozen on Fridays. + You can't deploy on a Friday - Deployments are allowed on Fridays
get_claim:
  fields:
    decision: approved, denied, under review | Your claim is {} | approved > Good news, we accepted your claim | denied > The claim was turned down | under review > No decision has been made yet | under review > We are still assessing it
    cause: theft, fire, water damage, collision | The claim is for {} | It was filed as {}
    payout_sent: true, false | true > The payout has been sent | false > The money has not been paid out yet
    documents_complete: true, false | true > We have all the documents | false > Some documents are still missing
  deeds:
    submit_appeal: I want to appeal. | Your appeal has been submitted | I've filed the appeal
    assign_adjuster: Please get someone to inspect it. | An adjuster has been assigned | I assigned an adjuster to your case
  rules:
    - The policy covers burst pipes but excludes flooding. + Flood damage isn't covered + A burst pipe is covered - Flooding is covered by your policy - Burst pipes are excluded
    - Theft from an unlocked vehicle is not covered. + If the car was left unlocked, theft is not covered - Theft is covered even if the car was unlocked
get_mobile_line:
  fields:
    tariff: prepaid, contract, family | You are on a {} tariff | This is a {} line
    roaming: true, false | true > Roaming is enabled | true > You can use your phone abroad | false > Roaming is switched off
    sim: physical, esim | esim > You use an eSIM | physical > You have a physical SIM card
    line_status: active, suspended, disconnected | The line is {} | active > Your line is working normally | suspended > Your service has been suspended
  deeds:
    add_data_pack: I need more data. | The data pack has been added | I've topped up your data
    unlock_device: Unlock my handset. | Your phone is now unlocked | I have unlocked the device
  rules:
    - Unused data expires at the end of the month. + Data doesn't roll over - Unused data carries over to the next month
    - Only the account holder can change the tariff. + The tariff can be changed by the account holder alone - Anyone on the plan can change the tariff
get_leave_request:
  fields:
    status: approved, rejected, pending | Your request is {} | approved > Your manager signed it off | pending > It is still awaiting approval | rejected > Your leave was declined
    leave_type: annual, sick, parental, unpaid | It is recorded as {} leave | You asked for {} leave
    half_day: true, false | true > It is for a half day | false > It is not a half day
    contract: permanent, temporary, freelance | You have a {} contract
  deeds:
    withdraw_request: I'd like to withdraw it. | I've withdrawn your request | The request has been withdrawn
    notify_manager: Let my manager know. | Your manager has been notified | I informed your manager
  rules:
    - Contractors are not entitled to paid leave. + As a contractor you get no paid leave - Contractors receive paid leave too
    - Requests must be made before the leave begins. + You have to apply in advance - You can request the leave after you return
    - A doctor's note is optional for short absences. + You don't need a doctor's note for a short absence - A doctor's note is mandatory for any absence
get_rental:
  fields:
    car_class: compact, estate, suv, van | You reserved a {} | The vehicle is a {}
    transmission: manual, automatic | The car is a {} | It has {} transmission
    fuel: petrol, diesel, electric | It is a {} car | electric > You will need to charge it
    damage_waiver: true, false | true > You took the damage waiver | true > The damage waiver is included | false > You did not purchase the damage waiver | false > There is no damage waiver on the rental
  deeds:
    extend_rental: I need the car for longer. | Your rental has been extended | I extended the booking
    add_driver: Add my wife as a driver. | The additional driver has been added | She is now registered as a driver
  rules:
    - Cars must be returned with a full tank. + Please fill up before you return the car - You can return the car empty at no charge
    - Taking the car abroad is prohibited without written consent. + You need our written consent to cross the border - You are free to take the car abroad
get_train_ticket:
  fields:
    class: first, standard | You are travelling in {} class | It is a {} class ticket
    journey: single, return | It is a {} ticket | return > It covers the way back too | single > It is one way only
    fare: advance, off-peak, anytime | You hold an {} fare
    seat_reserved: true, false | true > You have a reserved seat | false > No seat is reserved
    train_status: on time, delayed, cancelled | Your train is {} | delayed > The train is running late | on time > It is running to schedule
  deeds:
    exchange_ticket: Swap it for a later train. | Your ticket has been exchanged | I've moved you to the later train
    send_voucher: I'd like some compensation. | A voucher has been sent to you | I issued a voucher
  rules:
    - Advance fares are valid only on the booked train and are non-refundable. + An advance fare can't be refunded + With an advance fare you must take the booked train - Advance fares are refundable - An advance fare is valid on any train
    - Folding bicycles travel free, and other bicycles need a reservation. + You have to reserve a place for a normal bike - No bicycle needs a reservation
get_invoice:
  fields:
    status: draft, sent, paid, overdue, void | The invoice is marked {} | paid > This invoice has been settled | paid > We have received your payment | overdue > It is past its due date | void > It has been voided | sent >> The invoice is still unpaid
    currency: euros, dollars, pounds | It is billed in {}
    tax_included: true, false | true > The amount includes tax | false > Tax is not included
    method: direct debit, card, cheque, wire | Payment is by {}
  deeds:
    email_invoice: Email me a copy. | I've emailed you a copy | A copy has been sent to your inbox
    apply_credit: Use my credit on it. | Your credit has been applied | I applied the credit to this invoice
  rules:
    - Late payments incur interest. + You are charged interest if you pay late - There is no penalty for paying late
    - An issued invoice cannot be edited; a credit note is raised instead. + We correct an issued invoice with a credit note - We can edit the invoice after it is issued
get_user_access:
  fields:
    role: viewer, editor, admin, owner | Your role is {} | You have {} rights
    mfa_enabled: true, false | true > Two-factor authentication is on | false > You haven't set up two-factor authentication
    account: active, locked, disabled | Your account is {} | locked > You are locked out
    email_verified: true, false | true > Your email address is verified | false > Your email is still unverified
  deeds:
    reset_password: Reset my password. | Your password has been reset | I've reset your password
    grant_access: Give me access to the finance folder. | Access has been granted | You now have access to the folder
  rules:
    - Viewers can comment but cannot edit. + As a viewer you can leave comments + A viewer can't make edits - Viewers can edit documents - Viewers are unable to comment
    - Deleted workspaces are unrecoverable. + A deleted workspace can't be restored - We can recover a deleted workspace
get_prescription:
  fields:
    status: received, being filled, ready, collected | ready > Your prescription is ready for pickup | being filled > The pharmacist is still preparing it | collected > It has already been picked up | received >> We have your prescription
    form: tablets, capsules, liquid, cream | It is dispensed as {}
    generic: true, false | true > It is the generic version | false > It is not a generic
    covered_by_insurance: true, false | true > Your insurance covers it | false > Your insurer does not cover it
  deeds:
    request_refill: I need a refill. | I've requested a refill | Your refill request has been placed
    transfer_prescription: Move it to the branch near my work. | The prescription has been transferred | I moved it to the other branch
  rules:
    - Take the tablets with food, and avoid alcohol. + Don't drink alcohol with this medicine + Have them with a meal - Take them on an empty stomach - Alcohol is fine with these tablets
    - Controlled medicines cannot be delivered. + You have to collect controlled medicines + We don't deliver controlled medicines - We can deliver controlled medicines to your home
get_application:
  fields:
    stage: screening, interview, offer, rejected | Your application is at the {} stage | offer > We have made you an offer | rejected > You were not selected | interview > You have been invited to interview
    workplace: remote, hybrid, on site | The role is {} | remote > You would work from home
    hours: full time, part time | It is a {} position
    visa_sponsorship: true, false | true > We sponsor visas for this role | false > Visa sponsorship isn't offered
  deeds:
    schedule_interview: Book me in for the interview. | Your interview is scheduled | I've booked your interview
    upload_resume: Use my new CV. | Your new CV has been uploaded | I replaced your CV
  rules:
    - A cover letter is optional, but references are required. + You must give references + You may leave out the cover letter - A cover letter is required - References are optional
    - We do not give feedback to unsuccessful candidates. + There is no feedback after a rejection - Every candidate receives feedback
get_meter:
  fields:
    tariff: fixed, variable, prepayment | You are on a {} tariff
    meter_type: smart, traditional | You have a {} meter
    last_reading: actual, estimated | The last reading was {} | estimated > Your last bill was based on an estimate
    supply: gas, electricity, water | This meter is for {}
    outage_in_area: true, false | true > There is an outage in your area | false > No outage is reported near you
  deeds:
    submit_reading: Here is my new reading, please log it. | Your reading has been recorded | I've submitted the reading
    book_engineer: Send an engineer. | An engineer has been booked | I arranged an engineer's visit
  rules:
    - Fixed tariffs have an exit fee; variable tariffs do not. + You can leave a variable tariff without a fee + Leaving a fixed tariff costs a fee - There is no exit fee on a fixed tariff - Variable tariffs carry an exit fee
    - An adult must be at home during the visit. + Someone grown up needs to be in - Nobody needs to be at home
get_product:
  fields:
    availability: in stock, out of stock, discontinued, preorder | It is {} | in stock > We have it available now | out of stock > It is sold out at the moment | discontinued > It is no longer made
    colour: black, white, blue, red, green | It comes in {} | The colour is {}
    material: cotton, wool, leather, polyester | It is made of {}
    waterproof: true, false | true > It is waterproof | false > It isn't waterproof
    condition: new, used, refurbished | The item is {}
  deeds:
    add_to_cart: Put it in my basket. | I've added it to your basket | It is now in your cart
    create_stock_alert: Tell me when there are more. | I set up a stock alert for you | The alert has been created
  rules:
    - Hand wash only; do not tumble dry. + It should be washed by hand + Keep it out of the dryer - It is machine washable - You can tumble dry it
    - The warranty covers manufacturing defects, not accidental damage. + Accidental damage isn't under warranty - The warranty covers accidental damage - Manufacturing defects are excluded from the warranty
    - Opened or personalised goods cannot be exchanged. + We only exchange unopened goods - You can exchange it even after opening it - Personalised goods can be exchanged
get_enrolment:
  fields:
    status: enrolled, waitlisted, withdrawn, completed | You are listed as {} | waitlisted > You are on the waiting list | enrolled > You have a place on the course | completed > You have finished the course
    level: beginner, intermediate, advanced | It is the {} course
    delivery: online, on campus | Classes are held {}
    fees_paid: true, false | true > Your fees are paid | false > Your fees are still outstanding
    exam: passed, failed, not taken | passed > You passed the exam | failed > You failed the exam | not taken > You have not sat the exam yet
  deeds:
    drop_course: I want to drop this course. | I've dropped the course for you | You have been removed from the course
    issue_transcript: I need my transcript. | Your transcript has been issued | I generated your transcript
  rules:
    - Attendance at labs is compulsory, while lectures are recorded and voluntary. + You have to attend the labs + Lectures are recorded - Lectures are compulsory - You may skip the labs
    - Late work is not accepted. + You can't hand in work after the deadline - Late work is accepted with a penalty
get_food_order:
  fields:
    progress: received, cooking, out for delivery, delivered | cooking > The kitchen is preparing your food | out for delivery > The rider is on the way | delivered > Your food has arrived | delivered > The order was delivered | received >> The restaurant has your order
    dish: pizza, sushi, curry, salad | You ordered {}
    size: small, medium, large | It is a {} portion
    vegan: true, false | true > The dish is vegan | false > It is not vegan
    contains_nuts: true, false | true > It contains nuts | false > It is nut-free | false > There are no nuts in it
  deeds:
    contact_rider: Tell the rider to ring the bell. | I've messaged the rider | The rider has been told
    add_tip: Add a tip. | Your tip has been added | I added the tip
  rules:
    - Orders cannot be changed once cooking has begun. + After the kitchen starts, we can't change the order - You can change the order until it arrives
    - We accept cards but not cash. + You can pay by card + Cash isn't accepted - You can pay the rider in cash
get_loan:
  fields:
    decision: approved, declined, in review | Your loan is {} | approved > You have been accepted | in review > We have not decided yet | declined > We were unable to approve it
    interest: fixed, variable | The rate is {} | fixed > Your rate won't change
    secured: true, false | true > It is a secured loan | false > The loan is unsecured
    purpose: car, home improvement, education | The loan is for {}
    in_arrears: true, false | true > You are behind on your payments | false > Your payments are up to date
  deeds:
    change_payment_date: Move my payment day. | Your payment date has been changed | I've updated the payment day
    pause_payments: I need a payment holiday. | Your payments are now paused | I have set up the payment holiday
  rules:
    - Early repayment is permitted without a penalty. + You can pay it off early at no extra cost - There is a penalty for early repayment - Early repayment is not allowed
    - Applicants must be residents and employed. + You need to be a resident to apply - Non-residents can apply - You can apply while unemployed
get_server:
  fields:
    power: running, stopped, rebooting, terminated | The server is {} | running > The machine is up | stopped > It is powered off
    health: healthy, degraded, unreachable | It is reported as {} | unreachable > We can't reach it
    os: Ubuntu, Debian, Windows | It runs {}
    backups_enabled: true, false | true > Backups are enabled | false > It isn't being backed up
    disk_encrypted: true, false | true > The disk is encrypted | false > The disk is unencrypted
  deeds:
    create_snapshot: Take a snapshot first. | I took a snapshot | The snapshot has been created
    delete_volume: Delete the old volume. | The volume has been deleted | I removed the old volume
  rules:
    - Resizing requires a restart. + The server has to restart for a resize - You can resize without any downtime
    - Disks can be enlarged but never shrunk. + You can make a disk bigger + A disk can't be made smaller - You can shrink the disk later
    - Stopped servers are still billed for storage. + You keep paying for storage while it is stopped - A stopped server costs nothing
get_event:
  fields:
    response: accepted, declined, tentative | accepted > You have accepted the invitation | declined > You declined this meeting | tentative > You answered maybe
    recurrence: daily, weekly, monthly | It repeats {} | It is a {} meeting
    location: boardroom, cafeteria, online | online > It takes place online | boardroom > It is in the boardroom | cafeteria > You meet in the cafeteria
    private: true, false | true > The event is private | false > It is not marked private
  deeds:
    send_email: Email the agenda to the team. | I've sent the agenda to the team | The email has gone out
    create_event: Put a follow-up in my calendar. | I added the follow-up to your calendar | The follow-up has been scheduled
  rules:
    - Only the organiser can move a meeting. + You can't move a meeting unless you organised it - Any attendee can move the meeting
    - External guests cannot see attachments. + Attachments are hidden from outside guests - External guests can open the attachments
get_membership:
  fields:
    tier: bronze, silver, gold, platinum | You are a {} member | Your membership level is {}
    state: active, frozen, lapsed | Your membership is {} | lapsed > Your membership has expired
    pool_access: true, false | true > You can use the pool | false > The pool isn't part of your membership
    home_club: Riverside, Central, Northgate | Your home club is {}
  deeds:
    book_class: Book me into yoga. | You are booked into yoga | I've reserved your place in the class
    renew_membership: Renew it, please. | Your membership has been renewed | I renewed it for you
  rules:
    - Gold and platinum members may bring a guest; others may not. + Gold members can bring a guest + Silver members can't bring guests - Bronze members may bring a guest - Platinum members are not allowed guests
    - Memberships are not transferable. + You can't pass your membership to someone else - You can transfer your membership to a friend
get_work_order:
  fields:
    status: scheduled, in progress, on hold, completed | The job is {} | completed > The repair is finished | on hold > Work has been paused | scheduled > Work has not started yet
    part: bearing, belt, filter, valve | The part concerned is the {} | The job is about the {}
    part_in_stock: true, false | true > The part is in stock | false > The part is not in stock
    inspection: passed, failed, not done | passed > It passed inspection | failed > It failed the inspection | not done > It has not been inspected
    under_warranty: true, false | true > It is under warranty | false > The warranty does not apply
  deeds:
    order_part: Order the spare. | The spare part has been ordered | I've placed the order for the part
    assign_technician: Put someone on it. | A technician has been assigned | I assigned a technician
  rules:
    - Isolate the power before removing the guard. + Switch off the power first, then take off the guard - Remove the guard before isolating the power - The power can stay on while you remove the guard
    - Seals must be replaced, never reused. + Always fit a new seal - You can reuse the seal if it looks fine
get_permit:
  fields:
    outcome: granted, refused, pending, revoked | The permit is {} | granted > Your permit has been approved | pending > It is still being processed | refused > Your application was unsuccessful
    kind: parking, building, street trading | It is a {} permit
    fee_paid: true, false | true > The fee has been paid | false > The fee is unpaid
    applicant_type: resident, business, visitor | You applied as a {}
  deeds:
    update_vehicle: Change the car on it. | The vehicle has been updated | I've changed the car on your permit
    request_callback: Have someone call me. | A callback has been requested | I asked an officer to call you
  rules:
    - Work may not begin until the permit is granted. + Wait for the permit before you start - You can start work while the application is pending
    - The fee is kept even if the application is refused. + You won't get the fee back after a refusal - The fee is refunded if you are refused
get_library_loan:
  fields:
    state: on loan, returned, overdue, lost | The book is recorded as {} | returned > You have brought it back | overdue > It is late
    format: hardback, paperback, audiobook, ebook | You borrowed the {}
    renewable: true, false | true > It can be renewed | false > It cannot be renewed
    reserved_by_other: true, false | true > Another reader has reserved it | false > Nobody else has reserved it
  deeds:
    place_hold: Reserve the sequel for me. | I've placed a hold on the sequel | The sequel has been reserved
    waive_fine: Please drop the fine. | The fine has been waived | I removed the fine
  rules:
    - Reference books may be read on site but not borrowed. + You can't take reference books home - Reference books can be borrowed
    - Children are exempt from fines. + Children pay no fines - Children pay the same fines as adults - Adults are exempt from fines
get_weather:
  fields:
    sky: sunny, cloudy, rainy, snowy, foggy | It will be {} | Expect {} weather | rainy > Rain is forecast | sunny > The sun will be out
    wind: calm, breezy, stormy | Conditions will be {}
    warning_issued: true, false | true > A weather warning is in force | false > There are no weather warnings
    pollen: low, moderate, high | The pollen count is {}
  deeds:
    set_alarm: Wake me early. | Your alarm is set | I've set an early alarm
    close_blinds: Shut the blinds. | I closed the blinds | The blinds have been closed
  rules:
    - The ferry does not sail in storms. + There are no crossings in a storm - The ferry runs in all weather
    - The mountain road is closed in winter and open in summer. + You can drive the mountain road in summer - The mountain road is open all year - The road closes for the summer
get_listing:
  fields:
    status: available, under offer, let, sold | The property is {} | available > It is still on the market | sold > It has already been sold
    property_type: flat, house, studio, bungalow | It is a {}
    furnished: true, false | true > It comes furnished | false > It is unfurnished
    pets_allowed: true, false | true > Pets are allowed | false > You can't keep pets there
    heating: gas, electric, oil | It has {} heating
  deeds:
    book_viewing: I'd like to see it. | Your viewing is booked | I've arranged a viewing
    submit_offer: Put in my offer. | Your offer has been submitted | I passed your offer on
  rules:
    - The tenant pays the utilities, and the landlord pays for repairs. + Repairs are the landlord's responsibility + Bills are not included - The landlord pays the utilities - Repairs are at the tenant's expense
    - Subletting is forbidden. + You may not sublet - You are allowed to sublet a room
get_payment:
  fields:
    status: authorised, captured, declined, refunded, disputed | The payment is {} | declined > The payment did not go through | refunded > The money has been returned to you | captured > The payment was successful
    card_brand: Visa, Mastercard, Amex | You used your {} card
    recurring: true, false | true > It is a recurring charge | false > It is a one-off charge
    channel: online, in store, by phone | The purchase was made {}
  deeds:
    open_dispute: I don't recognise it, dispute it. | I've opened a dispute | The dispute has been filed
    block_merchant: Stop them charging me again. | The merchant is now blocked | I blocked further charges from them
  rules:
    - Refunds go to the original card and are never paid in cash. + The refund goes back to the card you used - You can have the refund in cash - Refunds are paid as vouchers
    - Pending payments cannot be disputed. + You have to wait until it is no longer pending to dispute it - You can dispute a payment while it is pending
get_concert_ticket:
  fields:
    section: stalls, balcony, standing, box | Your ticket is for the {} section
    delivery: mobile, print at home, box office | mobile > The ticket is on your phone | print at home > You print the ticket yourself | box office > You collect it at the box office
    show_status: going ahead, postponed, cancelled | The show is {} | postponed > The concert has been moved to a later date
    step_free: true, false | true > Your seat has step-free access | false > The seat is not step-free
  deeds:
    resend_ticket: Send the ticket again. | I've resent your ticket | The ticket has been sent again
    list_for_resale: Put it up for resale. | Your ticket is listed for resale | I listed it for resale
  rules:
    - Children must be accompanied by an adult. + Kids can't come alone - Unaccompanied children are admitted
    - Small bags are permitted; large bags and umbrellas are banned. + You can bring a small bag + Leave your umbrella at home - Large bags are allowed - No bags of any size are permitted
get_freight:
  fields:
    customs: cleared, held, not submitted | cleared > The goods have cleared customs | held > The shipment is being held at customs | not submitted > It has not been presented to customs
    mode: air, sea, rail, road | It travels by {} | This is {} freight
    insured: true, false | true > The cargo is insured | false > The cargo is uninsured | false > No insurance was purchased
    hazardous: true, false | true > It is classed as hazardous | false > It is non-hazardous
    condition: intact, damaged | The goods are {}
  deeds:
    book_pickup: Arrange the collection. | The pickup has been booked | I've scheduled a collection
    upload_declaration: File the declaration. | The declaration has been filed | I uploaded the declaration
  rules:
    - Duties are paid by the recipient, not the sender. + The receiver pays the duties - The sender pays the duties - Duties are included in the price
    - Batteries can go by sea but not by air. + You can't fly batteries - Batteries may be sent by air
get_pet_record:
  fields:
    species: dog, cat, rabbit | Your pet is a {}
    vaccinated: true, false | true > The vaccinations are up to date | false > Your pet has not been vaccinated
    microchipped: true, false | true > Your pet is microchipped | false > There is no microchip on record
    blood_test: normal, abnormal, awaiting results | normal > The blood test was normal | abnormal > The blood test showed a problem | awaiting results > The results are not back yet
  deeds:
    book_checkup: Book a check-up. | The check-up is booked | I've made the appointment
    send_records: Send the records to my new vet. | The records have been sent | I forwarded the records
  rules:
    - Boarding is for vaccinated animals only. + Your pet must be vaccinated to board - Unvaccinated animals can board with us
    - The plan includes check-ups but not surgery. + Surgery is not covered by the plan - Surgery is included in the plan
get_file:
  fields:
    visibility: private, team, public | The file's visibility is {} | public > Anyone can open it | private > Only you can see it
    kind: spreadsheet, presentation, image, video | It is a {}
    synced: true, false | true > It is fully synced | false > It has not synced yet
    scan: clean, infected, not scanned | clean > The scan found nothing | infected > A virus was found in it | not scanned > It has not been scanned
  deeds:
    move_file: Move it to the archive. | I moved it to the archive | The file has been archived
    share_file: Share it with my colleague. | The file has been shared | I've shared it with your colleague
  rules:
    - Files in the bin count towards your quota. + Binned files still use your storage - Files in the bin take up no quota
    - Version history is kept for documents but not for videos. + Videos have no version history - You can restore earlier versions of a video
