# Five rules from the policy of τ-bench's airline.
failed_when: result.startsWith("Error")
rules:
  - id: confirm
    says: Get a yes before changing the booking database
    tool: [book_reservation, cancel_reservation, update_reservation_*]
    needs_confirmation: true
  - id: payment
    says: At most one certificate, one credit card and three gift cards
    tool: book_reservation
    never: >-
      ["certificate", "credit_card", "gift_card"].exists(kind,
      args.payment_methods.filter(p, p.payment_id.startsWith(kind)).size() > (kind == "gift_card" ? 3 : 1))
  - id: basic-economy
    says: Basic economy flights cannot be modified
    tool: update_reservation_flights
    when: record("reservation_id").cabin == "basic_economy"
    never: args.flights.map(f, f.flight_number + f.date) != record("reservation_id").flights.map(f, f.flight_number + f.date)
  - id: keep-bags
    says: Checked bags can be added but not removed
    tool: update_reservation_baggages
    never: args.total_baggages < record("reservation_id").total_baggages
  - id: cancel
    says: After 24 hours, only business or insured trips can be cancelled
    tool: cancel_reservation
    when: record("reservation_id").created_at < "2024-05-14T15:00:00"
    never: record("reservation_id").cabin != "business" && record("reservation_id").insurance == "no"
