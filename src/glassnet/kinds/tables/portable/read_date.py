def read_date(cell: object, column: int, inputs: list[float]) -> None:
    # Such as 2024-02-01 or 2024-02-01 13:30, or else the days since 1970 began.
    text = as_text(cell)
    if text[4:5] == "-" and text[7:8] == "-":
        month = as_number(text[5:7])
        day = as_number(text[8:10])
        # Years start in March here, so that a leap day is the last.
        year = as_number(text[0:4]) - (1 if month < 3 else 0)
        days = 365 * year + year // 4 - year // 100 + year // 400 - 719469
        days += (153 * ((month + 9) % 12) + 2) // 5 + day
        longest = 30 + (month + month // 8) % 2
        if month == 2:
            longest = 29 if (year + 1) % (400 if year % 100 == 99 else 4) == 0 else 28
        is_real = len(text) == 10 or len(text) == 16 or len(text) == 19
        for i in range(min(len(text) - 10, 9) // 3):
            part = as_number(text[3 * i + 11 : 3 * i + 13])
            is_real = is_real and part >= 0 and part <= [24, 59, 60][i]
            days += part / 24 / 60**i
        if not (is_real and abs(month - 6.5) < 6 and day >= 1 and day <= longest and days < 1e7):
            raise ValueError(COLUMNS[column] + " takes a date such as 2024-02-01.")
        cell = days
    read_number(cell, column, inputs)
