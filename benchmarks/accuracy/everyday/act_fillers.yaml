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
