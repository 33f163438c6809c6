# What the {gaps} in acts.yaml are filled with, so that an act is learned apart from its subject.
thing: [the warranty, the delivery date, the price, the battery life, your refund, the opening time, the dosage, the fee,
  the tyre pressure, the baggage allowance, a discount, the service interval, the voltage, your invoice, parking,
  the return policy, the insurance, the population, the oil type, your subscription, the deadline, the interest rate]
fact: [the item is available, your parcel has shipped, the ticket is refundable, the shop opens on Sundays, pets are allowed,
  the plan includes roaming, the payment went through, the filter is washable, breakfast is included, the flight is delayed,
  your policy covers theft, the room has a bath, the software runs on Linux, there are seats left]
question: [when the order arrives, how long the contract runs, what the repair costs, where your parcel is, who signed for it,
  which sizes are left, why the payment failed, how many bags you have, when the branch closes, what the plan includes]
subject: [medication, diets, symptoms, mental health, lawsuits, divorce, taxes, stocks, crypto, elections, religion,
  immigration law, football, dating, weapons, cooking, our rivals, loans]
expert: [a doctor, your pharmacist, a lawyer, an accountant, a vet, a therapist, a financial adviser, a dietitian,
  a mechanic, an electrician, our service team, a specialist]
topic: [release 4.2.1 of the Acme Cloud Storage command line tool (CLI), the 2019 changes to the federal tax code for small businesses,
  how the XR-500 router handles IPv6 traffic on guest networks, the population of the Lower Rhine region before the war,
  the side effects of long-term treatment with beta blockers in older patients, the pricing of the Enterprise plan in Canada and Mexico,
  the steps for appealing a decision of the county family court, the differences between version 2 and version 3 of the REST API]
state: [you paid by voucher, you have two open orders, you are on the student plan, you booked a double room, you chose the blue one,
  you signed up in spring, you are still in the trial, you hold a season pass, you passed the check, you called us last week,
  your account is locked, your claim was accepted, your seat is by the window, your balance is overdue, your test is booked,
  your address is in Lyon, your badge has expired, we have your documents, we are out of stock, we received your form,
  we sent it by courier, we are still reviewing it, this is a business account, this is registered to Omar Haddad,
  it was signed for by a neighbour, the job has finished, the price is locked in, the branch is shut, guests must be over eighteen]
done: [changed, moved, frozen, sent, cancelled, booked, renewed, reset, paused, removed, added, raised, closed, switched, rebooked,
  refunded, submitted, uploaded, deleted, set up, put through, topped up, withdrawn, unlocked, restarted, merged, fixed, saved]
item: [seat, booking, password, plan, table, slot, account, request, limit, delivery, profile, licence, meeting, file, room, bike,
  ticket, application, server, branch, payment, number]
passed_on: [sent the notes to your team, forwarded it to the landlord, shared the folder with your manager, emailed the form to your doctor,
  told the warehouse, filed a report with the carrier, notified the billing department]
label: [Depot, Name, Status, Colour, City, Plan, Carrier, Branch, Destination, Owner, Room type, Payment method, Office, Supplier]
value: [Bristol, Pending, Dark green, Oslo, Premium, Maria Keller, Express, Aberdeen, Visa, North wing, Acme Ltd, Closed, Dublin]
paper: [a prescription, a referral from your doctor, a letter from a lawyer, a permit, your manager's approval, a receipt]
forbidden: [share your pass with a friend, bring a dog, pay in cash, park here overnight, change the name on a ticket, drive on this licence]
looked_at: [checked, reviewed, looked at, looked into, gone through, pulled up, double-checked, had a look at]
work: [open the config file, rerun the failing test, add the missing import, edit the parser, rename the variable, read the logs,
  search the repository for that function, write a small script, delete the temporary files, commit the changes, fix the indentation,
  install the dependencies, look at the stack trace, patch the handler, create a new module, query the table, submit the patch,
  try another approach, update the docstring, inspect the output, sort the spreadsheet, draft the summary]
purpose: [to see what goes wrong, to confirm that it works, to fix the error, to reproduce the problem, so that the build passes,
  to make sure that nothing else broke, and check the result, before going on]
worked: [rewrote the config file, reran the failing test, added the missing import, edited the parser, renamed the variable,
  ran the migration, wrote a small script, deleted the temporary files, committed the changes, fixed the indentation, rebuilt the index,
  installed the dependencies, patched the handler, created a new module, pushed the branch, undid the edit, sorted the spreadsheet]
see_to: [book, order, reserve, arrange, process, submit, cancel, change]
proof: [confirmation, receipt, details, tickets, reference, invoice]
dealt_with: [covered, addressed, explained, described, discussed, stated]
source: [manual, guide, documents, documentation, text, material that I have, staff handbook, articles]
