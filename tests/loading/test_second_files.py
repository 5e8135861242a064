import fselect_core as fs


def test_a_real_na_level_survives_in_a_test_file_that_holds_nothing_else():
    rows = [f"{['NA', 'EU', 'AS'][i % 3]},{i * 1.5 % 7},{'ab'[i % 2]}" for i in range(30)]
    train = "\n".join(["region,size,y", *rows]).encode()
    data = fs.load(train, "y", test=b"region,size,y\nNA,NA,a\nNA,2.5,b\n")
    assert data.X_test["region"].tolist() == ["NA", "NA"]
    assert data.X_test["size"].isna().tolist() == [True, False]
