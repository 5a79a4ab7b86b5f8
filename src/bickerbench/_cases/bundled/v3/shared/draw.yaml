# Drawn for every case, in every language. Each language adds its own names.
order: 410000..989999
desk: 3120..8970
few: 3..9
hour: 7..10
closing: 17..21
notice: AA-9999
