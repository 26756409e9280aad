from qt_parts import used_parts

hiddenimports, binaries, datas = used_parts(__file__)
